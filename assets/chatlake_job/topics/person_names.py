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
RIDGE = 0.5
# A word that people do not write as a name, such as "bill" or "SAML", must be more like one.
IS_NAME, IS_NAME_IN_OTHER_CASE = 0.5, 0.65


class PersonNames:
    def __init__(self, runtime: Runtime, no_names: Sequence[bytes]) -> None:
        """Takes the embeddings of further texts that are no names."""
        self._runtime = runtime
        examples = _with_intercept([*runtime.embed(NAMES + OTHER_WORDS), *no_names])
        is_name = np.arange(len(examples)) < len(NAMES)
        penalty = RIDGE * np.eye(examples.shape[1])
        self._weights = np.linalg.solve(examples.T @ examples + penalty, examples.T @ is_name)

    def among(self, words: Collection[str]) -> set[str]:
        if not words:
            return set()
        as_names = [word.removesuffix("'s").capitalize() for word in words]
        scores = _with_intercept(self._runtime.embed(as_names)) @ self._weights
        return {
            word
            for word, score in zip(words, scores)
            if score >= (IS_NAME_IN_OTHER_CASE if word.islower() or word.isupper() else IS_NAME)
        }


def _with_intercept(embeddings: Sequence[bytes]) -> Array:
    return np.column_stack([unpack(embeddings), np.ones(len(embeddings))])
