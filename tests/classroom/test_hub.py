import ipaddress
import shutil
import time
from datetime import UTC, datetime, timedelta

import psutil
import pytest
import requests
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from deploy.trial import Learner, trial_hub
from hub_kernel_ext.base.folders import cache_folder

pytestmark = pytest.mark.skipif(not shutil.which("configurable-http-proxy"), reason="needs configurable-http-proxy")

CELL = """%%ascendc --run "hello[2]()"
#include "kernel_operator.h"
__global__ __vector__ void hello() { AscendC::printf("NAME on core %d\\n", AscendC::GetBlockIdx()); }
"""


def self_signed(folder):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=trial hub")
    now, loopback = datetime.now(UTC), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    certificate = draft.add_extension(x509.SubjectAlternativeName([loopback]), False).sign(key, hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / "hub.crt").write_bytes(certificate.public_bytes(pem))
    (folder / "hub.key").write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))
    return str(folder / "hub.crt"), str(folder / "hub.key")


def test_two_learners_each_run_a_kernel_and_neither_reaches_the_other(tmp_path):
    variables = {"ASCENDC_HUB_PREBUILT": str(cache_folder()), "ASCENDC_HUB_DEVICES": "4,5"}
    with trial_hub(tmp_path, ["first", "second"], **variables) as (hub, passwords, _):
        learners = [Learner(hub, name) for name in passwords]
        assert not learners[0].sign_in("")
        assert not learners[0].sign_in(passwords["second"])
        assert all(each.sign_in(passwords[each.name]) for each in learners)
        for learner, device in zip(learners, "45", strict=True):
            learner.open_kernel()
            assert f"{learner.name} on core 1" in learner.run(CELL.replace("NAME", learner.name))
            assert learner.run("%load_ext hub_kernel_ext\nimport os") == ""
            assert learner.run("print(os.environ['ASCEND_RT_VISIBLE_DEVICES'])") == f"{device}\n"
            assert (tmp_path / learner.name / "ascendc/01_start_here.ipynb").exists()
            course = learner.session.get(f"{learner.server}/ascendc-hub/course", headers={"Sec-Fetch-Mode": "navigate"})
            assert course.json()["lessons"][1]["notebook"] == "01_start_here.ipynb"
            assert not list((tmp_path / learner.name).rglob("libascendc_sim.so"))

        for visitor, owner in (learners, learners[::-1]):
            assert visitor.session.get(
                f"{visitor.server}/files/00_course.ipynb", headers={"Sec-Fetch-Mode": "navigate"}
            ).ok
            for path in ("lab", "files/00_course.ipynb", "api/kernels", "ascendc-hub/course"):
                response = visitor.session.get(f"{owner.server}/{path}", headers={"Sec-Fetch-Mode": "navigate"})
                assert response.status_code in (403, 404)
        assert "/hub/login" in Learner(hub, "stranger").session.get(f"{learners[0].server}/lab").url


@pytest.mark.exhaustive
def test_under_tls_a_kernel_runs_and_a_learner_who_leaves_the_group_loses_the_session(tmp_path):
    certificate, key = self_signed(tmp_path)
    variables = {"ASCENDC_HUB_TLS_CERT": certificate, "ASCENDC_HUB_TLS_KEY": key}
    variables |= {"ASCENDC_HUB_PREBUILT": str(cache_folder())}
    with trial_hub(tmp_path, ["leaves", "stays"], **variables) as (hub, passwords, process):
        with pytest.raises(requests.exceptions.SSLError):
            Learner(hub, "stays").sign_in(passwords["stays"])
        leaves, stays = (Learner(hub, name, certificate) for name in passwords)
        for learner in (leaves, stays):
            assert learner.sign_in(passwords[learner.name])
            learner.open_kernel()
        sockets = [each for member in (process, *process.children(recursive=True)) for each in member.net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        assert stays.socket.sock.version().startswith("TLS")
        settings = stays.session.get(
            f"{stays.server}/lab/api/settings/@jupyterlab/apputils-extension:notification",
            headers={"Sec-Fetch-Mode": "navigate"},
        )
        assert settings.json()["schema"]["properties"]["fetchNews"]["default"] == "false"

        kernel = psutil.Process(int(leaves.run("import os; print(os.getpid())")))
        server = kernel.parent()
        (tmp_path / "members").write_text("stays")
        assert psutil.wait_procs([kernel, server], timeout=120)[1] == []
        for _ in range(240):
            if "/hub/login" in leaves.session.get(f"{hub}/hub/home").url:
                break
            time.sleep(0.5)
        assert "/hub/login" in leaves.session.get(f"{leaves.server}/lab").url
        assert not Learner(hub, "leaves", certificate).sign_in(passwords["leaves"])
        assert (tmp_path / "leaves/ascendc/01_start_here.ipynb").exists()
        assert "stays on core 1" in stays.run(CELL.replace("NAME", "stays"))
