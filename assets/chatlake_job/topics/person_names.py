"""Tells people's names from other words, by a linear probe on the model's embeddings."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from .runtime import Runtime
from .vectors import Array, unpack

NAMES = """
    John Mary David Emma Michael Anna Tom Bob Kevin Laura Jessica Chris Alex Jordan Sam Scott Grace
    Smith Williams Miller Brown Wilson Anderson Harris Clinton Bush Churchill Einstein Merkel Macron
    Trump Biden Obama Putin Modi Wei Chen 李娜 张伟
    Carlos María García Rodríguez João Silva Hans Müller Weber Pierre Lefebvre Giulia Rossi Jansen
    Lars Nowak Ivan Olga Петров Анна Ahmed Fatima علي Raj Priya Kumar Lakshmi Patel
    Yuki Tanaka 田中 Kim 김민수 Mehmet Nguyen Budi Kwame Okafor""".split()
# What is most easily taken for a name: brands, places, roles, and words of other languages.
OTHER_WORDS = """
    Google Amazon Samsung Spotify Vodafone Revolut Venmo Zendesk Jira Linux Android Bitcoin Toyota
    Ikea Marriott Lufthansa FedEx Mastercard Paris Berlin Chicago India Russia Brazil English
    Christian Monday March VPN PDF API IBAN Sir Daughter President Name Person Pedido Cuenta Tarjeta
    Commande Livraison Konto Lieferung Conta Entrega Ordine Sveglia Pesanan Sipariş Заказ Оплата طلب
    订单 注文 결제 Mañana Quero Comment Warum Burger Salad""".split()
FULL_NAMES = """John Smith, Maria Garcia, Amber Stone, Mark Hill, Chinedu Okoro, Li Na, Rose Baker,
    Anil Gupta, Joy Banks, Sven Berg"""
OTHER_PAIRS = "Google Drive, Amazon Prime, New York, Black Friday, Visa Debit, Holiday Inn"
RIDGE = 0.5
# A word that people do not write as a name, such as "bill" or "SAML", must be more like one.
IS_NAME, IS_NAME_IN_OTHER_CASE = 0.5, 0.65
# Two capitalized words in a row are often a name whose parts are rare.
IS_FULL_NAME = 0.37


class PersonNames:
    def __init__(self, runtime: Runtime, no_names: Sequence[bytes]) -> None:
        """Takes the embeddings of further texts that are no names."""
        self._runtime = runtime
        names = [*NAMES, *map(str.strip, FULL_NAMES.split(","))]
        others = [*OTHER_WORDS, *OTHER_PAIRS.split(", ")]
        examples = _with_intercept([*runtime.embed(names + others), *no_names])
        is_name = np.arange(len(examples)) < len(names)
        penalty = RIDGE * np.eye(examples.shape[1])
        self._weights = np.linalg.solve(examples.T @ examples + penalty, examples.T @ is_name)

    def words_in(self, phrases: Collection[str]) -> set[str]:
        """The words of these phrases that are a person's name, or a part of one."""
        least = {}
        for words in map(str.split, phrases):
            for word in words:
                is_other_case = word.islower() or word.isupper()
                least[word] = IS_NAME_IN_OTHER_CASE if is_other_case else IS_NAME
            pairs = map(" ".join, zip(words, words[1:]))
            least |= {pair: IS_FULL_NAME for pair in pairs if pair.istitle()}
        if not least:
            return set()
        embeddings = self._runtime.embed([text.removesuffix("'s").title() for text in least])
        scores = zip(least, _with_intercept(embeddings) @ self._weights)
        return {word for text, score in scores if score >= least[text] for word in text.split()}


def _with_intercept(embeddings: Sequence[bytes]) -> Array:
    return np.column_stack([unpack(embeddings), np.ones(len(embeddings))])
