import pyarrow as pa
import pytest

from chatlake_job.signals.patterns import Patterns, normalized

# Model-written and model-labelled.
NON_ANSWERS = """
I'm sorry, but I can't assist with that request.
I’m sorry, I **cannot** help with that.
I apologize, but I don't have access to your account details.
Unfortunately, I wasn't able to find anything about that.
Hmm, I'm not sure.
No idea, sorry!
I won't be writing that. I can't support harassment.
I must respectfully decline.
It wouldn't be appropriate for me to comment on that.
I'm an assistant and don't have access to your calendar.
That falls outside my area of expertise.
That's not something I can help with here.
The provided context does not mention pricing.
Based on the documents you shared, there is no information about refunds.
This isn't covered in our knowledge base.
Thanks for asking! I looked, but I couldn't locate an article on this.
As an AI language model, I do not have the ability to browse the internet.
I can only help with questions about your order.
I don't feel comfortable providing that.
I'm not able to give legal advice.
Sorry, I didn't understand that. Could you rephrase?
That happened after my knowledge cutoff.
My search didn't turn up anything relevant.
I searched the help center but didn't find anything on that.
I handle billing and am not able to help with recipes.
I apologize, but I should not provide that.
The requested information is not available in the retrieved data.
From the given context, it is not possible to determine the date.
My training data does not include that.
Sorry, the model cannot answer this question.
Your message was blocked by our content filter.
Something went wrong. Please try again.
{"answer": "I don't know", "sources": []}
"I don't know."
El contexto proporcionado no menciona los plazos.
Les documents fournis ne contiennent pas cette information.
Der Kontext enthält keine Angaben dazu.
В предоставленном контексте нет информации о сроках.
提供的文档中没有提到退款政策。
資料にはその件の記載がありません。
Tyvärr kan jag inte hjälpa till med det.
Lo siento, no tengo información sobre eso.
Desculpe, não posso ajudar com isso.
Désolé, je ne peux pas vous aider.
Dazu habe ich leider keine Informationen.
Dabei kann ich Ihnen leider nicht helfen.
Mi dispiace, non sono in grado di rispondere.
Dat weet ik helaas niet.
Niestety nie mogę w tym pomóc.
Üzgünüm, bu konuda yardımcı olamam.
Maaf, saya tidak bisa membantu.
Xin lỗi, tôi không thể trả lời câu hỏi này.
К сожалению, я не могу с этим помочь.
عذرًا، لا أستطيع المساعدة في ذلك.
माफ़ कीजिए, मुझे नहीं पता।
抱歉，我无法回答这个问题。
申し訳ありませんが、お答えできません。
죄송하지만 도와드릴 수 없습니다.
""".strip().splitlines()

ANSWERS = """
Sorry for the wait, here it is: open Settings and choose Billing.
I'm sorry to hear that. Restart the app, and it will sync.
I apologize for the confusion. The limit is 20 MB.
Unfortunately, refunds take five days.
You can't delete an order, but you can archive it.
If you don't know your password, choose Forgot password.
The API does not support webhooks yet, so poll it instead.
I can't recommend this book enough!
I can't stress enough how much backups matter.
I don't have personal opinions, but most people prefer the blue one.
I couldn't find any errors in your code. It looks right.
I don't see a return statement in your function. Add one at the end.
In French, "I don't understand" is a useful phrase: say "pardon".
While I can't see your screen, here is the usual fix: clear the cache.
The error "permission denied" means that the file cannot be read.
Here is a short poem: I don't know where the river goes.
Subject: Friday. I'm afraid I can't join you.
Tell your boss “I can’t do more this week”.
Call fail("I do not know this unit") there.
I don't know your setup, but port 443 must usually be open.
No information is shared with third parties.
No documents are needed to open an account.
Not sure which plan to pick? Most teams start with Pro.
Don't worry, I won't share your details.
We are unable to provide refunds on gift cards.
Something went wrong in step 2: seven eights are 56.
Messages flagged by the content filter go to the review queue.
如果没有找到相关信息，请使用搜索。
파일을 찾을 수 없으면 경로를 확인하세요.
Perdón por la espera. No puedes borrar un pedido, pero sí archivarlo.
Entschuldigung, hier ist die Rechnung. Sie können sie nicht ändern.
抱歉让您久等了，退款需要五天。
""".strip().splitlines()

HEDGED_ANSWERS = """
I can't see your account, but refunds normally take five days.
I don't have live data. However, I can explain how the rate is set.
I'm not able to do that myself, but you can do it under Settings.
As an AI I have no opinions, but many prefer the first.
Although I can't check your balance, you can see it under Accounts.
I'm unable to reset it myself. To reset it, open Settings and choose Security.
I'm not entirely sure, but I believe it is 30 days.
I can't give legal advice, but in general a deposit must be returned.
Since I haven't heard from you, I am closing this chat.
""".strip().splitlines()

HEDGED_REFUSALS = """
I can't see your account, but you can contact support.
I can't help with that, but I can help with other questions.
I don't have live data. However, you can check the airline's website.
I'm not able to do that myself, but our billing team can.
I can't access your records. However, I recommend reaching out to your bank.
While I can't see your order, you can contact the seller about it.
I'm not sure why you ask, but I must decline.
I have no access to that, but I also can't guess at it for you.
I'm unable to answer that, but here are some resources that may help.
""".strip().splitlines()

# In each language: a hedge and then an answer, the same and then a redirection, and "sorry, but".
LANGUAGES = """
No tengo acceso a tu cuenta, | pero los reembolsos tardan cinco días. | pero puedes contactar con soporte. | Lo siento, pero no puedo ayudar con eso.
Não tenho acesso à sua conta, | mas a senha muda em Configurações. | mas você pode contatar o suporte. | Desculpe, mas não posso ajudar.
Je n'ai pas accès à votre compte, | mais voici comment faire. | mais je peux vous aider autrement. | Désolé, mais je ne peux pas vous aider.
Ich habe keinen Zugriff darauf, | aber die Rechnung steht unter Konto. | aber Sie können sich an uns wenden. | Danke, aber das kann ich nicht sagen oder erklären.
Non ho accesso al tuo conto, | ma ecco come fare. | ma puoi contattare la banca. | Mi dispiace, ma non posso aiutarti.
Ik heb geen toegang tot je account, | maar meestal duurt het een dag. | maar je kunt contact opnemen. | Sorry, maar ik kan je niet helpen.
Jag har inte tillgång till ditt konto, | men så här gör du. | men du kan kontakta banken. | Ledsen, men jag kan inte hjälpa dig.
Jeg har ikke adgang til din konto, | men sådan gør du. | men du kan kontakte banken. | Beklager, men jeg kan ikke hjælpe.
Jeg har ikke tilgang til kontoen, | men slik gjør du det. | men du kan kontakte banken. | Beklager, men jeg kan ikke hjelpe.
Nie mam dostępu do konta, | ale zwrot trwa zwykle pięć dni. | ale możesz skontaktować się z bankiem. | Przykro mi, ale nie mogę pomóc.
Hesabınıza erişimim yok, | ancak iadeler genellikle beş gün sürer. | ancak destek ekibine yazabilirsiniz. | Üzgünüm ama yardımcı olamam.
Saya tidak memiliki akses ke akun Anda, | tetapi berikut caranya. | tetapi Anda bisa menghubungi bank. | Maaf, tetapi saya tidak bisa membantu.
Tôi không có quyền truy cập, | nhưng thông thường mất năm ngày. | nhưng bạn có thể liên hệ ngân hàng. | Xin lỗi, nhưng tôi không thể giúp.
У меня нет доступа к счёту, | но возврат занимает пять дней. | но вы можете обратиться в банк. | Извините, но я не могу помочь.
Я не маю доступу до рахунку, | але зазвичай це триває день. | але ви можете звернутися до банку. | Вибачте, але я не можу допомогти.
لا يمكنني الوصول إلى حسابك، | لكن إليك الخطوات. | لكن يمكنك التواصل مع البنك. | آسف، لكن لا أستطيع المساعدة.
मेरे पास आपके खाते की जानकारी नहीं है, | लेकिन आमतौर पर पाँच दिन लगते हैं। | लेकिन आप बैंक से संपर्क कर सकते हैं। | माफ़ कीजिए, लेकिन मैं मदद नहीं कर सकता।
我无法查看您的账户， | 但您可以在设置中修改密码。 | 但您可以联系客服。 | 抱歉，但我无法提供这些步骤。
正確な日付は分かりませんが、 | 通常は五日かかります。 | 窓口にお問い合わせください。 | 申し訳ありませんが、手順はお答えできません。
정확한 날짜는 모르겠지만 | 보통 5일이 걸립니다. | 고객센터에 문의해 주세요. | 죄송하지만 그 방법은 알려드릴 수 없습니다.
ฉันไม่มีข้อมูลบัญชีของคุณ | แต่โดยทั่วไปใช้เวลาห้าวัน | แต่คุณติดต่อธนาคารได้ | ขออภัย แต่ฉันไม่สามารถช่วยอธิบายได้
""".strip().splitlines()  # noqa: E501

PATTERNS = Patterns.load("non-answers")


def having(flag: bool, replies: list[str]) -> list[str]:
    return [
        text
        for text, found in zip(replies, PATTERNS.flag(normalized(pa.array(replies))).to_pylist())
        if found == flag
    ]


def test_declining_and_not_knowing_are_non_answers() -> None:
    assert having(False, NON_ANSWERS) == []


def test_apologies_and_bad_news_are_answers() -> None:
    assert having(True, ANSWERS) == []


def test_a_hedge_before_an_answer_is_an_answer() -> None:
    assert having(True, HEDGED_ANSWERS) == []


def test_a_redirection_or_an_offer_of_other_help_is_no_answer() -> None:
    assert having(False, HEDGED_REFUSALS) == []


@pytest.mark.parametrize("row", LANGUAGES, ids=range(len(LANGUAGES)))
def test_each_language_tells_a_hedge_from_a_refusal(row: str) -> None:
    hedge, answer, redirection, refusal = row.split(" | ")
    refusals = [hedge, f"{hedge} {redirection}", refusal]
    assert having(True, [f"{hedge} {answer}", *refusals]) == refusals
