import pyarrow as pa
import pytest

from chatlake_job.refusal import Refusal
from chatlake_job.signals.patterns import Patterns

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


def flag(replies, listing=None, stock=()):
    if listing:
        return Patterns.parse("non-answers", listing).flag(pa.array(replies))
    return Patterns.load("non-answers", stock).flag(pa.array(replies))


def test_declining_and_not_knowing_are_non_answers():
    assert [reply for reply, found in zip(NON_ANSWERS, flag(NON_ANSWERS)) if not found] == []


def test_apologies_and_bad_news_are_answers():
    assert [reply for reply, found in zip(ANSWERS, flag(ANSWERS)) if found] == []


def test_a_stock_reply_is_plain_text_in_any_case_and_spacing():
    stock = ["Let's ask a  human (24/7)?", " "]
    replies = ["Hm. LET’S ask a\nhuman (24/7)?", "Let's ask a human 24/7", "Yes."]
    assert flag(replies, stock=stock) == [True, False, False]


def test_a_file_saved_on_windows_reads_the_same():
    assert flag(["No clue.", "Yes."], "\ufeff# Mine\r\nno clue\r\n\r\n") == [True, False]


def test_a_bad_pattern_is_named():
    with pytest.raises(Refusal, match=r'non-answers.txt: "no \(clue"'):
        flag([""], "no (clue")
