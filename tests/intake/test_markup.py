"""What is left of a text when the application's markup is taken out."""

import pytest

from chatlake_job.conversation.markup import Markup

Q, A = "Where is it?", "Under Billing."
DOCUMENT = '<context>\n<source id="1">Pallets.</source>\n</context>'

QUESTIONS = [
    "<system-reminder>\nTabs.\n</system-reminder>\n{}",
    "{}\n<environment_details>cwd</environment_details>",
    f"### Task:\nRespond from the context. Cite each <source> tag.\n\n{DOCUMENT}\n{{}}",
    f"Number them.\n{DOCUMENT}\n\n<user_query>\n{{}}\n</user_query>\nBe brief.",
    "Answer from the <documents> below.\n<documents>Pallets.</documents>\nQuestion: {}\nAnswer:",
    "Answer from the context.\nQuestion: {}\n<context>Pallets.</context>\nAnswer:",
    "Be kind.\n<question>{}</question>",
    "<search_results>Pallets.</search_results><query>{}</query>",
    "Be kind. <amazon-bedrock-guardrails-query_x1>{}</amazon-bedrock-guardrails-query_x1>",
]
REPLIES = [
    "\n<think>\nHm.\n</think>\n\n{}",
    "Hm.</think>{}",
    "<Think>Hm.</think >{}",
    "Hm. </think> {}",
    "{} <thinking>Hm.</thinking>",
    "{}\n<think>cut off",
    "<think>A ``` and a <think> in it.</think>{}",
    "[THINK]Hm.[/THINK]{}",
    "◁think▷Hm.◁/think▷{}",
    "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>{}",
    '<details type="reasoning" done="true">\n<summary>Hm</summary></details>\n{}',
    "<tool_call>{{}}</tool_call>{}\n<function_calls>\n<invoke>search</invoke>",
    "<answer>{}",
    "<answer><answer_part>\n<text>{}</text><sources><source>1</source></sources></answer_part></answer>",
    "{} \ue200cite\ue202turn0search1\ue201",
    "{}\\ue202turn0search1",
    "{}【4:0†source】",
    "{} [doc1][doc2]",
    "{}%[1]%",
]


@pytest.mark.parametrize("wrapper", QUESTIONS)
def test_a_question_is_unwrapped(wrapper):
    assert Markup({}).without(wrapper.format(Q), "user") == Q


@pytest.mark.parametrize("wrapper", REPLIES)
def test_a_reply_is_unwrapped(wrapper):
    assert Markup({}).without(wrapper.format(A), "assistant") == A


@pytest.mark.parametrize(
    ("role", "text"),
    [
        ("assistant", "End it with </think> too."),
        ("assistant", " Use a <think> tag. "),
        ("assistant", "Write `<think>x</think>`, or\n```\n<tool_call>\n```\nand go on."),
        ("assistant", "<details>A list</details> [1] a < b"),
        ("assistant", "Strip it up to '</think>' first. Two tags:\n<think> opens, and so on."),
        ("assistant", "```\n<answer>m[doc1]</answer>\n```"),
        ("user", "Why?\n<quiz><question>A</question></quiz>\n<Context>B</Context>"),
        ("user", "Why <think>this</think>?"),
        ("user", "Why does this fail?\n<query>select</query>"),
        ("user", "<context>\nis never closed. Why?"),
        ("user", "```\n<context>x</context>\n```"),
    ],
)
def test_a_tag_that_is_only_talked_about_stays(role, text):
    assert Markup({}).without(text, role) == text


@pytest.mark.parametrize(
    ("role", "text", "kept"),
    [
        ("assistant", "<think>cut off", ""),
        ("assistant", "One <think>x</think> two.\n<think>y</think>Three.", "One two.\nThree."),
        ("assistant", 'Ask \ue200entity\ue202["company","Acme",0]\ue201.', "Ask Acme."),
        ("user", "<function_results>Pallets.</function_results>", ""),
        (
            "user",
            "Answer from the context. <document>x</document> Thanks",
            "Answer from the context. Thanks",
        ),
    ],
)
def test_what_is_around_a_block_stays(role, text, kept):
    assert Markup({}).without(text, role) == kept


@pytest.mark.parametrize("role", ["user", "assistant"])
def test_a_teams_own_tags(role):
    markup = Markup({"crm.card": "hide", "said": "keep"})
    assert markup.without('<crm.card id="7">Gold</crm.card> Hello', role) == "Hello"
    assert markup.without("Be kind. <said>Hello</said>", role) == "Hello"
