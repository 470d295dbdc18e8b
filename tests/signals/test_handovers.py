import pyarrow as pa
import pytest

from chatlake_job.signals.patterns import Patterns, normalized

HANDOVERS = Patterns.load("handovers")

# All sentences are model-written and model-labelled.
KINDS = {
    "connects": [
        "Please hold, I am connecting you to an advisor.",
        "I’ll put you straight through.",
        "Transferring you to billing.",
        "You will now be connected to an operator.",
    ],
    "fetches a person": [
        "Hang tight, I'm bringing a teammate into this chat.",
        "Give me a second to find a person who can help.",
        "I've notified an engineer.",
    ],
    "passes it on": [
        "I have escalated your complaint.",
        "We've forwarded the details to the fraud department.",
        "Your request has been sent to our back office.",
        "I've opened a ticket so that we can look at it.",
        "I'll arrange a callback.",
    ],
    "a person will come": [
        "A specialist will take over from here.",
        "Someone from our team will be in touch tomorrow.",
        "You'll hear from an agent today.",
        "You're number 3 in the queue.",
    ],
}

# In each language: connects, passes it on, a person will reply, the queue. The last is an offer.
LANGUAGES = """
Te paso con un agente. | He derivado tu caso a soporte. | Un asesor se pondrá en contacto contigo. | Estás en la cola. | Si no funciona, te paso con un agente.
Vou transferir você para um atendente. | Encaminhei o seu caso. | Nossa equipe entrará em contato. | Você está na fila. | Se não der certo, vou transferir você para um atendente.
Je vous mets en relation avec un conseiller. | J'ai transmis votre demande. | Un collègue vous recontactera. | Vous êtes dans la file d'attente. | Si cela échoue, je vous passe un conseiller.
Ich verbinde Sie mit einem Kollegen. | Ich habe Ihre Anfrage weitergeleitet. | Ein Mitarbeiter meldet sich bei Ihnen. | Sie sind in der Warteschlange. | Falls das nicht hilft, verbinde ich Sie gern.
Ti passo un operatore. | Ho inoltrato la tua richiesta. | Un collega ti ricontatterà. | Sei in coda. | Se non basta, ti passo un operatore.
Ik verbind je door. | Ik heb het doorgestuurd naar ons team. | Een collega neemt contact met je op. | Je staat in de wachtrij. | Als dat niet lukt, verbind ik je door.
Jag kopplar dig till en handläggare. | Jag har skickat ärendet vidare. | En kollega hör av sig. | Du står i kö. | Om det inte går kopplar jag dig till en kollega.
Jeg stiller dig om til en medarbejder. | Jeg har oprettet en sag. | En kollega vender tilbage. | Du er i køen. | Hvis det fejler, stiller jeg dig om til en kollega.
Jeg setter deg over til en rådgiver. | Jeg har videresendt saken. | En kollega tar kontakt. | Du står nå i kø. | Dersom det feiler, setter jeg deg over til en kollega.
Łączę z konsultantem. | Przekazałam sprawę dalej. | Nasz pracownik skontaktuje się z Tobą. | Jesteś w kolejce. | Jeśli to nie pomoże, połączę Cię z konsultantem.
Sizi bir temsilciye aktarıyorum. | Konuyu ilgili birime ilettim. | Ekibimiz sizinle iletişime geçecek. | Sıraya alındınız. | Sorun devam ederse sizi temsilciye aktaracağım.
Saya akan menghubungkan Anda dengan petugas. | Kami sudah meneruskan laporan Anda ke tim teknis. | Tim kami akan segera menghubungi Anda. | Anda sedang dalam antrean. | Jika gagal, saya akan menghubungkan Anda dengan petugas.
Tôi sẽ kết nối bạn với nhân viên. | Tôi đã chuyển yêu cầu đến bộ phận kỹ thuật. | Nhân viên sẽ liên hệ với bạn. | Bạn đang trong hàng đợi. | Nếu chưa được, tôi sẽ kết nối bạn với nhân viên.
Соединяю вас с оператором. | Я передал ваш вопрос специалисту. | Менеджер свяжется с вами. | Вы в очереди. | Если не поможет, переключу вас на оператора.
З’єдную вас з оператором. | Я передав ваше звернення фахівцю. | Менеджер зв’яжеться з вами. | Ви в черзі. | Якщо не допоможе, покличу оператора.
سأحولك إلى أحد الموظفين. | تم تصعيد طلبك. | سيتواصل معك فريق الدعم. | أنت الآن في قائمة الانتظار. | إذا استمرت المشكلة سأحولك إلى موظف.
मैं आपको एक एजेंट से जोड़ रहा हूँ। | मैंने आपका मामला टीम को भेज दिया है। | हमारी टीम आपसे संपर्क करेगी। | आप कतार में हैं। | अगर यह न चले, तो हमारी टीम आपसे संपर्क करेगी।
正在为您转接人工客服。 | 已将您的问题转交给技术团队。 | 专员会尽快与您联系。 | 您正在排队。 | 如果仍有问题，我可以为您转接人工客服。
担当者におつなぎします。 | 専門部署に引き継ぎました。 | 担当よりご連絡いたします。 | 順番にご案内しております。 | 解決しない場合は担当者におつなぎします。
상담원에게 연결해 드리겠습니다. | 담당 부서에 전달했습니다. | 담당자가 연락드릴 예정입니다. | 대기열에 등록되었습니다. | 해결되지 않으면 상담원에게 연결해 드리겠습니다.
กำลังโอนสายไปยังเจ้าหน้าที่ค่ะ | ส่งเรื่องให้ทีมงานแล้วค่ะ | เจ้าหน้าที่จะติดต่อกลับค่ะ | คุณอยู่ในคิวแล้วค่ะ | หากยังไม่ได้ เจ้าหน้าที่จะติดต่อกลับค่ะ
""".strip().splitlines()  # noqa: E501

NOT_HANDOVERS = """
I've transferred £50 to your savings account.
Let me connect your printer to the network.
We transfer your domain within five days.
Clear the cache. If that fails, I'll connect you with an agent.
Restart it first. I will escalate this if the problem persists.
Would you like me to transfer you to a human agent?
You should see a doctor or a specialist.
Hi, I'm Sam from the support team, and I'll be helping you today.
Here is a reply you can use: I have escalated your case.
Tell them "I will pass this on to my manager" and hang up.
Go to Help and open a ticket.
Forward this to your IT team.
Fill in the form and our team will get back to you.
I have booked your ticket to Paris.
I'll send you the link to our support page.
The courier will contact you on the day.
I'll pass your feedback on to the team.
He transferido el dinero a tu cuenta.
Verbinden Sie den Drucker mit dem WLAN.
已为您转账一百元。
""".strip().splitlines()


def flag(replies: list[str]) -> list[bool]:
    return HANDOVERS.flag(normalized(pa.array(replies))).to_pylist()


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_a_handover(kind: str) -> None:
    assert flag(KINDS[kind]) == [True] * len(KINDS[kind])


@pytest.mark.parametrize("row", LANGUAGES, ids=range(len(LANGUAGES)))
def test_each_language_has_each_kind_and_spares_an_offer(row: str) -> None:
    assert flag(row.split(" | ")) == [True, True, True, True, False]


def test_transfers_offers_advice_and_drafts_are_not_handovers() -> None:
    assert [reply for reply, found in zip(NOT_HANDOVERS, flag(NOT_HANDOVERS)) if found] == []
