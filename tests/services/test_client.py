import gzip
import logging
import shutil
import time
from threading import Barrier

import pytest

from assessor.errors import AssessorError, Cancelled, InputError, LoginNeeded, ServiceError
from assessor.services import client as module
from assessor.services.client import Client, TryAgain
from assessor.services.logins import Login, split_address
from tests.mock_service import HANG, Answer, mock_service, private_certificate
from tests.needs import need


def ask(address, *login, body=None, **options):
    with Client(address, *login, **options) as client:
        return client.send(client.address, body, lambda reply: reply.json)


@pytest.mark.parametrize("failure", [Answer(status=429), Answer(status=503), HANG, Answer(b'{"hi', length=99)])
def test_a_passing_failure_is_tried_again(service, failure):
    service.first = [failure, failure]
    service.answer = lambda received: received.json
    assert ask(service.url, body={"q": "é"}, timeout=0.2 if failure is HANG else 30) == {"q": "é"}
    assert len(service.received) >= 3


def test_a_lasting_failure_ends_with_the_services_reason(service):
    service.answer = lambda _: Answer({"error": {"message": "Slow down"}}, 429)
    with pytest.raises(ServiceError, match=r"429 Too Many Requests\. Slow down It was tried 6 times") as raised:
        ask(service.url)
    assert (raised.value.status, len(service.received)) == (429, 6)


def test_the_reader_can_ask_for_another_try(service):
    def read(reply):
        if not reply.json["whole"]:
            raise TryAgain("Half.")
        return reply.json

    service.first = [{"whole": False}, {"whole": True}]
    with Client(service.url) as client:
        assert client.send(service.url, None, read) == {"whole": True}


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Answer({"error": {"root_cause": [{"reason": "no such index"}], "reason": "x"}}, 404), "no such index"),
        (Answer(b"<html>Sign in</html>"), 'not JSON: "<html>Sign in'),
        (Answer(status=429, headers={"Retry-After": 3600}), "asks to wait 60 minutes"),
        (Answer(status=503, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "asks to wait"),
        (Answer(gzip.compress(b" " * 2**21), headers={"Content-Encoding": "gzip"}), "larger than 1 MB"),
        (Answer(status=302, headers={"Location": "/login"}), "redirects to http://127.0.0.1:.*/login"),
    ],
)
def test_what_waiting_cannot_mend_fails_at_once(service, monkeypatch, answer, message):
    monkeypatch.setattr(module, "LARGEST_RESPONSE", 2**20)
    service.first = [answer]
    with pytest.raises(ServiceError, match=message):
        ask(service.url, body={})
    assert len(service.received) == 1


def test_retry_after_is_honoured(service):
    service.first = [Answer(status=429, headers={"Retry-After": 0.2})]
    started = time.monotonic()
    ask(service.url)
    assert time.monotonic() - started >= 0.2


def test_a_service_that_is_not_running_is_named():
    with mock_service() as stopped:
        pass
    with pytest.raises(ServiceError, match=rf"127.0.0.1:{stopped.server_port}: It cannot be reached.*running\.$"):
        ask(stopped.url)


def test_a_redirect_is_followed_only_within_the_service(service):
    service.first = [Answer(status=307, headers={"Location": "/search/"})]
    service.answer = lambda received: [received.path, received.json]
    assert ask(f"{service.url}/search", body={"q": 1}) == ["/search/", {"q": 1}]
    with mock_service() as other:
        service.first = [Answer(status=307, headers={"Location": other.url})]
        with pytest.raises(ServiceError, match="not followed"):
            ask(service.url, Login(key="s3cret"))
        assert other.received == []


def test_loopback_goes_past_a_proxy(service, monkeypatch):
    with mock_service() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        ask(service.url)
        assert (len(service.received), proxy.received) == (1, [])


@pytest.mark.parametrize(
    ("login", "header", "value"),
    [
        (Login("Aladdin", "open sesame"), "Authorization", "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ=="),  # RFC 7617
        (Login(key="s3cret\n"), "Authorization", "Bearer s3cret"),
        (Login(key="s3cret", key_as="apikey"), "Authorization", "ApiKey s3cret"),
        (Login(key="s3cret", key_as="X-API-Key"), "X-API-Key", "s3cret"),
    ],
)
def test_a_login_is_sent_and_never_repeated(service, login, header, value):
    service.answer = lambda received: Answer({"error": f"bad {received.headers[header]}"}, 401)
    with pytest.raises(LoginNeeded, match=r"refused the login.*bad \w* ?\*\*\*$"):
        ask(service.url, login)
    assert service.received[0].headers[header] == value
    assert "s3cret" not in repr(login)
    assert "sesame" not in repr(login)


def test_a_key_in_the_address_is_sent_but_not_logged(service, caplog):
    with caplog.at_level(logging.DEBUG):
        ask(f"{service.url}/?api_key=s3cret%2F")
    assert service.received[0].parameters == {"api_key": ["s3cret/"]}
    assert "api_key=***" in caplog.text
    assert "s3cret" not in caplog.text


@pytest.mark.parametrize(
    ("given", "address", "login"),
    [
        (" https://me:p%40ss@host:9200/i ", "https://host:9200/i", Login("me", "p@ss")),
        ("https://me:p@ss@host/i", "https://host/i", Login("me", "p@ss")),
        ("https://me:a#b/c@host/i", "https://host/i", Login("me", "a#b/c")),
        ("http://host:8983/s?fq=by:a@b.org", "http://host:8983/s?fq=by:a@b.org", Login()),
        (
            "http://host/s?q=1&token=abc&sort_key=x",
            "http://host/s?q=1&token={{key}}&sort_key=x",
            Login("", "", "abc", ""),
        ),
    ],
)
def test_secrets_are_taken_out_of_an_address(given, address, login):
    assert split_address(given) == (address, login)


@pytest.mark.parametrize("address", ["localhost:9200", "me:s3cret@host", "file:///tmp/x", "http://", "http://h:x/"])
def test_what_is_no_address_is_refused_unquoted(address):
    with pytest.raises(AssessorError, match=r"^That is not a web address"):
        split_address(address)


def test_an_address_with_two_possible_hosts_is_refused():
    with pytest.raises(AssessorError, match="where the address's password ends"):
        split_address("https://me:p@s/s@host/i")


def test_the_environment_fills_in_only_what_is_lacking(monkeypatch):
    monkeypatch.setenv("X_PASSWORD", "p")
    monkeypatch.setenv("X_KEY", "k")
    assert Login("me").completed("X") == Login("me", "p")
    assert Login(key="own").completed("X") == Login(key="own")
    assert Login().completed("X").headers() == {"Authorization": "Bearer k"}


def test_a_private_authority_is_trusted_only_when_given(tmp_path):
    need(shutil.which("openssl"), "openssl is not installed")
    certificate, key = private_certificate(tmp_path)
    with mock_service(lambda _: "hello", (certificate, key)) as service:
        assert ask(service.url, ca_file=certificate) == "hello"
        with pytest.raises(ServiceError, match=r"not trusted.*--ca-file"):
            ask(service.url)
        with pytest.raises(InputError, match="holds no certificate"):
            ask(service.url, ca_file=key)


def test_a_few_requests_go_side_by_side_and_no_more(service):
    together = Barrier(3, timeout=30)

    def answer(received):
        together.wait()
        return received.json * 2

    service.answer = answer
    with Client(service.url, parallel=3) as client:
        results = client.each(lambda item: client.send(service.url, item, lambda reply: reply.json), range(9))
        first = next(results)
        assert len(service.received) == 3
        assert dict([first, *results]) == {item: item * 2 for item in range(9)}


@pytest.mark.parametrize("answer", [HANG, Answer(status=429, headers={"Retry-After": 100})])
def test_cancelling_does_not_wait_for_the_service(service, answer):
    def waiting():
        if len(service.received) == 2:
            raise Cancelled

    together = Barrier(2, timeout=30)
    service.answer = lambda _: (together.wait(), answer)[1]
    with pytest.raises(Cancelled), Client(service.url, timeout=1000, parallel=2) as client:
        list(client.each(lambda item: client.send(service.url, item, repr), range(9), waiting))
    assert len(service.received) == 2
