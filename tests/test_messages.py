"""Every message has its Arabic, with the same fields, and names only options that users have."""

import io
import re

from babel.messages import mofile

from arabicwer.pages import form
from arabicwer.readers import ReadOptions
from tests import translations

FIELD = re.compile(r"(?<!\{)\{\w+(?::[^{}]*(?:\{\w+\})?)?\}")


def test_the_catalogue_holds_just_the_messages_of_the_source():
    catalogue = {(message.id, message.context) for message in translations.stored() if message.id and message.string}
    assert catalogue == set(translations.messages())


def test_the_compiled_catalogue_is_up_to_date():
    def entries(data):
        return {(each.id, each.context): each.string for each in mofile.read_mo(io.BytesIO(data)) if each.id}

    assert entries(translations.COMPILED.read_bytes()) == entries(translations.compiled(translations.stored()))


def test_a_translation_has_the_fields_of_its_english():
    for message in translations.stored():
        if message.id:
            assert set(FIELD.findall(message.string)) == set(FIELD.findall(message.id)), message.id


def test_messages_name_options_as_fields_and_only_real_ones():
    templates = " ".join(template for template, _ in translations.messages())
    options = set(re.findall(r"\{option:(\w+)", templates))
    assert options - form.BY_NAME.keys() - ReadOptions.__optional_keys__ == {
        "dataset",
        "baseline",
        "max_rise",
        "group_policy",
    }
    assert not re.search(r" --[a-z]", templates)
