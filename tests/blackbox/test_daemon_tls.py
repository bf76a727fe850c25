"""HTTPS in the daemon itself."""

import hashlib
import http.client
import random
import select
import signal
import socket
import ssl
import time

import pytest
from certificates import Certificate
from daemon import eventually
from served_cohort import ENDLESS, INPUTS, upload_cohort

pytestmark = pytest.mark.threads


@pytest.fixture
def certificate(tmp_path):
    return Certificate(tmp_path)


@pytest.fixture
def server(start_server, certificate):
    return start_server(config=certificate.config, tls=certificate.trust)


def test_uploads_waits_and_downloads(server, start_server, tiny_cohort):
    assert server.url.startswith("https://")
    tables = []
    for daemon in server, start_server():
        upload_cohort(daemon, tiny_cohort)
        tables.append(daemon.tsv(daemon.run("scan", INPUTS, permutations=20)))
    assert tables[0] == tables[1]
    job = server.submit("scan", INPUTS, **ENDLESS)
    assert server.get(f"/v1/jobs/{job['id']}", wait=0.1).expect(200)["finished_at"] is None


def test_upload_of_many_batches_arrives_whole(server):
    content = random.Random(1).randbytes(5_000_000)
    parts = [("name", "noise"), ("kind", "table"), ("file", ("noise.tsv", content))]
    (file,) = server.post_form(parts).expect(201)["files"]
    assert file["sha256"] == hashlib.sha256(content).hexdigest()


def test_plain_http_gets_no_answer(server):
    server.tls = None
    with pytest.raises((ConnectionError, http.client.BadStatusLine)):
        server.get("/healthz")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_tls_starts_at_1_2(server):
    server.tls.maximum_version = ssl.TLSVersion.TLSv1_2
    server.get("/healthz").expect(200)
    server.tls.set_ciphers("ALL:@SECLEVEL=0")
    server.tls.minimum_version = server.tls.maximum_version = ssl.TLSVersion.TLSv1_1
    with pytest.raises((ssl.SSLEOFError, ssl.SSLZeroReturnError, ConnectionError)):
        server.get("/healthz")


def test_stalled_handshake_is_cut_off_as_the_setting_says(server, start_server, certificate):
    """The daemon with the default setting, whose client stalled first, is the clock."""
    config = certificate.config + "[limits]\ntimeout_seconds = 1"
    impatient = start_server(config=config, tls=certificate.trust)
    with server.connect() as kept, impatient.connect() as cut:
        for connection in kept, cut:
            connection.sendall(b"\x16\x03\x01")
        while cut.recv(100):
            continue
        assert select.select([kept], [], [], 2)[0] == []


def test_renewal_keeps_open_connections(server, tmp_path):
    kept = server.open()
    kept.connect()
    server.tls = Certificate(tmp_path, days=30).trust
    with pytest.raises(ssl.SSLCertVerificationError):
        server.get("/healthz")
    server.process.send_signal(signal.SIGHUP)
    eventually(lambda: "read the certificate again" in server.log)
    expiry = server.metrics()["locinet_tls_certificate_expiry_seconds"]
    assert round((expiry - time.time()) / 86400) == 30
    kept.request("GET", "/healthz")
    assert kept.getresponse().status == 200
    kept.close()


def test_failed_renewal_keeps_the_old_certificate(server, certificate, tmp_path):
    certificate.key.write_bytes(Certificate(tmp_path / "other").key.read_bytes())
    server.process.send_signal(signal.SIGHUP)
    eventually(lambda: "keeping the old certificate" in server.log)
    server.get("/healthz").expect(200)


def test_hang_up_without_tls_changes_nothing(start_server):
    server = start_server()
    server.process.send_signal(signal.SIGHUP)
    eventually(lambda: "no certificate" in server.log)
    server.get("/healthz").expect(200)


def test_tls_allows_other_addresses(refusal, certificate):
    # The port is taken, so that this test never listens beyond loopback.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = ("--listen", f"0.0.0.0:{taken.getsockname()[1]}")
        assert "in use" in refusal(*flags, config=certificate.config, status=1)


def test_bad_files_are_named(refusal, certificate, tmp_path):
    assert "both" in refusal(config=f"[server]\ntls_certificate = {certificate.path}")
    certificate.key.write_bytes(Certificate(tmp_path / "other").key.read_bytes())
    assert "do not match" in refusal(config=certificate.config)
    certificate.path.write_text("not PEM")
    assert f"PEM certificate in {certificate.path}" in refusal(config=certificate.config)
    certificate.key.unlink()
    assert f"tls_key {certificate.key}: No such file" in refusal(config=certificate.config)
