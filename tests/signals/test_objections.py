import pyarrow as pa
import pytest

from chatlake_job.signals.patterns import Patterns, normalized

OBJECTIONS = Patterns.load("objections")

# All sentences are model-written and model-labelled.
KINDS = {
    "wrong": [
        "Hmm, that can't be right.",
        "thats just wrong lol",
        "You're making things up",
        "There is no such button.",
        "Your information is out of date.",
    ],
    "did not work": [
        "it didnt work",
        "Nope, still broken",
        "I followed your steps and nothing changed.",
        "Tried that already.",
        "Same error as before 😞",
        "None of those helped.",
    ],
    "not what was asked": [
        "That’s not what I meant.",
        "You misunderstood me.",
        "You keep saying the same thing.",
        "This doesn't answer my question.",
    ],
    "useless": ["What a useless bot", "Not very helpful.", "You are no help at all"],
    "wants a person": [
        "human please",
        "Let me speak to your manager.",
        "Is there someone I can talk to?",
        "Get me a real person!",
    ],
}

# In each language, one of each kind in that order. The last is the user's own trouble.
LANGUAGES = """
Eso no es correcto. | Sigue sin funcionar. | No es lo que pregunté. | No me estás ayudando. | Quiero hablar con una persona. | Mi tarjeta no funciona.
Isso está errado. | Já tentei isso. | Não foi o que eu perguntei. | Você não está ajudando. | Quero falar com um atendente. | Meu cartão não funciona.
C'est faux. | Ça ne marche toujours pas. | Ce n'est pas ce que j'ai demandé. | Ça ne m'aide pas. | Je veux parler à un conseiller. | Ma carte ne fonctionne pas.
Das stimmt nicht. | Das hat nicht geklappt. | Das war nicht meine Frage. | Das hilft mir nicht. | Ich möchte mit einem Menschen sprechen. | Meine Karte funktioniert nicht.
Ti sbagli. | Ho già provato. | Non è quello che ho chiesto. | Non mi stai aiutando. | Voglio parlare con un operatore. | La mia carta non funziona.
Dat klopt niet. | Het werkt nog steeds niet. | Dat is niet wat ik vroeg. | Hier heb ik niets aan. | Ik wil een medewerker spreken. | Mijn pas werkt niet.
Det stämmer inte. | Det fungerar fortfarande inte. | Det var inte det jag frågade. | Du är värdelös. | Jag vill prata med en människa. | Mitt kort fungerar inte.
Det er forkert. | Det har jeg allerede prøvet. | Du forstår mig ikke. | Du er ubrugelig. | Jeg vil tale med et menneske. | Mit kort virker ikke.
Du tar feil. | Det funket ikke. | Det var ikke det jeg spurte om. | Det hjelper ikke. | Jeg vil snakke med et menneske. | Kortet mitt virker ikke.
To nieprawda. | Nadal nie działa. | Nie o to pytałem. | Nie pomagasz. | Chcę porozmawiać z człowiekiem. | Moja karta nie działa.
Bu yanlış. | İşe yaramadı. | Bunu sormadım. | Hiç yardımcı olmuyorsun. | Bir temsilciyle görüşmek istiyorum. | Kartım çalışmıyor.
Itu salah. | Masih tidak bisa. | Bukan itu yang saya tanyakan. | Tidak membantu. | Saya mau bicara dengan manusia. | Kartu saya tidak berfungsi.
Sai rồi. | Vẫn không được. | Bạn không hiểu ý tôi. | Thật vô dụng. | Cho tôi gặp nhân viên. | Thẻ của tôi không hoạt động.
Это неправда. | Не помогло. | Я не об этом спрашивал. | Ты мне не помогаешь. | Позовите оператора. | Моя карта не работает.
Це невірно. | Досі не працює. | Ви мене не розумієте. | Це не допомагає. | Покличте оператора. | Моя картка не працює.
هذا غير صحيح. | لم ينجح ذلك. | ليس هذا ما سألت عنه. | ردك غير مفيد. | أريد التحدث مع موظف. | بطاقتي لا تعمل.
यह गलत है। | अभी भी काम नहीं कर रहा। | मैंने यह नहीं पूछा। | कोई मदद नहीं मिली। | मुझे किसी इंसान से बात करनी है। | मेरा कार्ड काम नहीं कर रहा।
你说错了。 | 还是不行。 | 我问的不是这个。 | 一点都没有帮助。 | 转人工 | 我的卡不能用。
それは違います。 | やっぱりできません。 | 答えになっていません。 | 役に立たない。 | オペレーターにつないでください。 | カードが使えません。
그건 틀렸어요. | 여전히 안 돼요. | 제가 물어본 건 그게 아니에요. | 도움이 안 돼요. | 상담원 연결해 주세요. | 카드가 안 돼요.
ตอบผิดแล้ว | ลองแล้วยังไม่ได้ | ไม่ได้ถามเรื่องนี้ | ไม่มีประโยชน์เลย | ขอคุยกับเจ้าหน้าที่ | บัตรของฉันใช้ไม่ได้
""".strip().splitlines()  # noqa: E501

NOT_OBJECTIONS = """
My card doesn't work.
Also, the amount is wrong.
I typed the wrong PIN.
My parcel still hasn't arrived.
I don't understand my bill.
I already paid the invoice.
no
No, thank you.
Nothing is wrong now.
That's not a problem.
That's right.
Sorry, that's wrong, I meant Tuesday.
That's not right, my mistake.
If that doesn't work I'll come back.
It didn't work, oh wait, now it works.
Do I need to speak to an agent to change my PIN?
How do I talk to my manager about a raise?
Can I send money to another person?
No, gracias.
Der Betrag ist falsch.
我输错了密码。
""".strip().splitlines()


def flag(messages: list[str]) -> list[bool]:
    return OBJECTIONS.flag(normalized(pa.array(messages))).to_pylist()


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_an_objection(kind: str) -> None:
    assert flag(KINDS[kind]) == [True] * len(KINDS[kind])


@pytest.mark.parametrize("row", LANGUAGES, ids=range(len(LANGUAGES)))
def test_each_language_has_each_kind_and_spares_the_users_own_trouble(row: str) -> None:
    assert flag(row.split(" | ")) == [True] * len(KINDS) + [False]


def test_own_trouble_own_slips_and_a_plain_no_are_not_objections() -> None:
    assert [text for text, found in zip(NOT_OBJECTIONS, flag(NOT_OBJECTIONS)) if found] == []
