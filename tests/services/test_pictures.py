import pytest

from assessor.errors import PictureError
from assessor.services import pictures as module
from assessor.services.pictures import PictureClient, Redirected, host_of
from tests.mock_service import HANG, Answer, mock_service


def test_a_host_is_named_as_it_will_be_asked():
    assert host_of("HTTPS://Shop.example:443/a.jpg") == host_of("http://shop.example/b") == "shop.example"
    assert host_of("http://shop.example@other.example:8080/a.jpg") == "other.example:8080"
    assert host_of("http://bücher.example/a.jpg") == "xn--bcher-kva.example"
    for address in ("ftp://shop.example/a", "file:///a.jpg", "http:///a", "http://shop.example:x/", "http://a:99999/"):
        with pytest.raises(PictureError, match="not a valid"):
            host_of(address)


def test_a_redirect_is_followed_only_to_a_host_that_was_agreed_to(service):
    with mock_service(lambda _: Answer(b"picture")) as other:
        here, there = host_of(service.url), host_of(other.url)
        places = {"/moved": "/away", "/away": f"{other.url}/a.jpg", "/round": "/round", "/file": "file:///a.jpg"}
        service.answer = lambda asked: Answer(status=302, headers={"Location": places[asked.path]})
        with PictureClient([here]) as client:
            with pytest.raises(Redirected) as refused:
                client.get(f"{service.url}/moved")
            with pytest.raises(PictureError, match="keeps redirecting"):
                client.get(f"{service.url}/round")
            with pytest.raises(PictureError, match="not a valid"):
                client.get(f"{service.url}/file")
        assert (refused.value.host, other.received) == (there, [])
        with PictureClient([here, there]) as client:
            assert client.get(f"{service.url}/moved") == b"picture"


def test_a_failure_that_may_pass_is_tried_again_and_others_are_not(service, monkeypatch):
    monkeypatch.setattr(module, "TIMEOUT_SECONDS", 0.5)
    service.answer = lambda _: Answer(b"picture")
    with PictureClient([host_of(service.url)]) as client:
        for first in ([Answer(status=503), Answer(b"pic", length=7)], [HANG]):
            service.first = first
            assert client.get(service.url) == b"picture"
        for answer, cause in (
            (Answer(status=404), "answered 404 Not Found"),
            (Answer(status=429, headers={"Retry-After": 3600}), "answered 429"),
            (Answer(length=10**9), "limit of 64 MB"),
        ):
            service.first = [answer]
            with pytest.raises(PictureError, match=cause):
                client.get(service.url)


def test_a_host_that_stays_busy_is_left_alone(service):
    service.answer = lambda _: Answer(status=503)
    with PictureClient([host_of(service.url)]) as client:
        for _ in range(100):
            with pytest.raises(PictureError, match="answered 503"):
                client.get(service.url)
    assert len(service.received) < 50
