import gzip
import mailbox
from email.message import EmailMessage

import pytest

from ngram_lsp.sources.documents import read_documents
from ngram_lsp.sources.extracts import is_extracted, read_extracts
from ngram_lsp.sources.streams import UnreadableError

ME, ANN, BOB = "me@example.org", "ann@example.org", "bob@example.org"


def message(sender, recipient, text, **content):
    mail = EmailMessage()
    if sender != ME:
        mail["Received"] = "by example.org"
    mail["From"], mail["To"] = f"Somebody <{sender}>", recipient
    mail.set_content(text, **content)
    return mail


@pytest.fixture
def eml(tmp_path):
    def read(mail, **options):
        (tmp_path / "a.eml").write_bytes(bytes(mail))
        return list(read_documents(tmp_path / "a.eml", **options))

    return read


@pytest.fixture
def mbox(tmp_path):
    def write(*messages):
        box = mailbox.mbox(tmp_path / "a.mbox")
        for mail in messages:
            box.add(mail)
        box.close()
        return tmp_path / "a.mbox"

    return write


@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-15"])
def test_only_the_senders_own_words_are_read(eml, cte, charset):
    text = "The café is open.\n\nOn Monday, Ann wrote:\n> Is it shut?\n\n-- \nMe, Harbour Office\n"
    mail = message(ME, ANN, text, cte=cte, charset=charset)
    mail.add_alternative("<p>The café is open.</p>", subtype="html")
    mail.add_attachment("An attached file.", filename="notes.txt")
    mail.add_attachment(message(ANN, ME, "A forwarded message."), disposition="inline")
    assert eml(mail) == [["The café is open."]]


def test_html_mail_ends_where_its_quotation_starts(eml):
    html = '<p>Yes, <b>today</b>.</p><div class="gmail_quote">Ann wrote:<blockquote>When?'
    assert eml(message(ME, ANN, html, subtype="html")) == [["Yes, today."]]


def test_a_nonsensical_charset_is_passed_over(eml):
    assert eml(b'Content-Type: text/plain; charset="a\0b"\n\nCaf\xc3\xa9.') == [["Café."]]


def test_a_received_message_is_read_only_if_its_sender_is_named(eml):
    with pytest.raises(UnreadableError, match=f"mail from {ANN}.*--from"):
        eml(message(ANN, ME, "Hello."), senders=())
    assert eml(message(ANN, ME, "Hello."), senders=["ANN@*"]) == [["Hello."]]


def test_a_mailbox_gives_its_owners_mail(mbox):
    path = mbox(
        message(ANN, ME, "One."),
        message(ANN, ME, "Two."),
        message(ME, ANN, "From now on, mine."),
        message(BOB, ME, "Three."),
    )
    notes = []
    assert list(read_documents(path, senders=(), note=notes.append)) == [["From now on, mine."]]
    assert notes == [f"3 of its 4 messages, which are not from {ME}"]
    assert list(read_documents(path, senders=[BOB])) == [["Three."]]

    packed = path.with_suffix(".mbox.gz")
    packed.write_bytes(gzip.compress(path.read_bytes().replace(b"\n", b"\r\n")))
    assert list(read_documents(packed)) == [["One."], ["Two."], ["From now on, mine."], ["Three."]]


def test_between_two_people_the_owner_is_the_one_whose_mail_was_not_delivered(mbox):
    path = mbox(message(ANN, ME, "Hers."), message(ME, ANN, "Mine."))
    assert list(read_documents(path, senders=())) == [["Mine."]]


@pytest.mark.parametrize("senders", [[ANN, BOB], [ANN, ANN]])
def test_an_inbox_gives_nothing_and_says_why(mbox, senders):
    path = mbox(*(message(sender, ME, "Theirs.") for sender in senders))
    with pytest.raises(UnreadableError, match="--from"):
        list(read_documents(path, senders=()))


def test_a_damaged_message_costs_only_itself(mbox):
    path = mbox(message(ME, ANN, "Bad."), message(ME, BOB, "Good."))
    path.write_bytes(path.read_bytes().replace(b"Bad", b"\x81\0"))
    notes = []
    assert list(read_documents(path, note=notes.append)) == [["Good."]]
    assert notes == ["1 of its 2 messages, which are damaged"]


@pytest.mark.parametrize(
    ("text", "content", "is_encoded"),
    [
        ("Rain fell.", {}, False),
        ("Rain fell.", {"cte": "base64"}, True),
        ("<p>Rain <b>fell</b>.</p>", {"subtype": "html"}, True),
    ],
)
def test_a_body_that_cannot_be_read_in_place_is_extracted(tmp_path, text, content, is_encoded):
    mail = message(ANN, ME, text, **content)
    mail["Subject"] = "Re: The café"
    file = tmp_path / "a.eml"
    file.write_bytes(bytes(mail))
    assert is_extracted(file) == is_encoded
    assert read_extracts(file) == [("subject", "The café"), ("paragraph 1", "Rain fell.")]
