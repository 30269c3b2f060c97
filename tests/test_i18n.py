import re
from string import Formatter

import pytest

from mojlib import Refused
from mojlib.i18n import _, nearest_locale, use_locale
from tests.catalogues import TRANSLATED, messages_in_source, read_catalogue


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def fields(text):
    return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}


@pytest.fixture(scope="module")
def in_source():
    return messages_in_source()


@pytest.mark.parametrize("locale", TRANSLATED)
def test_every_message_is_translated_with_its_placeholders(locale, in_source):
    catalogue = read_catalogue(locale)
    assert [
        each for each in in_source if each not in catalogue or not all(forms(catalogue[each].string))
    ] == []
    for message in catalogue:
        if message.id and re.search(r"\{\w", english := forms(message.id)[-1]):
            assert fields(forms(message.string)[-1]) == fields(english), english
            assert fields(forms(message.string)[0]) <= fields(english), english


@pytest.mark.parametrize(
    ("tag", "locale"), [("pt-PT,pt;q=0.9", "pt_BR"), ("zh_CN.UTF-8", "zh_CN"), ("de", "en"), ("", "en")]
)
def test_the_nearest_locale(tag, locale):
    assert nearest_locale(tag) == locale


def test_each_user_has_their_own_language(table):
    table.run()
    assert "Pegar p/ avaliar" in table.screen(table.as_("j1.judge", "pt_BR"), "judge")
    assert "Claim to evaluate" in table.screen(table.j2, "judge")
    with pytest.raises(Refused) as refused:
        table.as_("j1.judge", "zh_CN").vote(1, "AC")
    with use_locale("zh_CN"):
        assert re.search("[一-鿿]", refused.value.sentence(_))
