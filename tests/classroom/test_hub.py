import shutil

import pytest

from deploy.trial import Learner, trial_hub
from hub_kernel_ext.toolchain.cache import cache_folder

CELL = """%%ascendc --run "hello[2]()"
#include "kernel_operator.h"
__global__ __vector__ void hello() { AscendC::printf("NAME on core %d\\n", AscendC::GetBlockIdx()); }
"""


@pytest.mark.skipif(not shutil.which("configurable-http-proxy"), reason="needs configurable-http-proxy")
def test_two_learners_each_run_a_kernel_and_neither_reaches_the_other(tmp_path):
    variables = {"ASCENDC_HUB_PREBUILT": str(cache_folder()), "ASCENDC_HUB_DEVICES": "4,5"}
    with trial_hub(tmp_path, ["first", "second"], **variables) as (hub, passwords, _):
        learners = [Learner(hub, name) for name in passwords]
        assert not learners[0].sign_in("")
        assert not learners[0].sign_in(passwords["second"])
        assert all(each.sign_in(passwords[each.name]) for each in learners)
        for learner, device in zip(learners, "45", strict=True):
            learner.open_kernel()
            learner.run("%load_ext hub_kernel_ext\nimport os")
            assert f"{learner.name} on core 1" in learner.run(CELL.replace("NAME", learner.name))
            assert learner.run("print(os.environ['ASCEND_RT_VISIBLE_DEVICES'])") == f"{device}\n"
            assert (tmp_path / learner.name / "ascendc/01_start_here.ipynb").exists()
            assert not list((tmp_path / learner.name).rglob("libascendc_sim.so"))

        for visitor, owner in (learners, learners[::-1]):
            assert visitor.session.get(
                f"{visitor.server}/files/00_course.ipynb", headers={"Sec-Fetch-Mode": "navigate"}
            ).ok
            for path in ("lab", "files/00_course.ipynb", "api/kernels"):
                response = visitor.session.get(f"{owner.server}/{path}", headers={"Sec-Fetch-Mode": "navigate"})
                assert response.status_code in (403, 404)
        assert "/hub/login" in Learner(hub, "stranger").session.get(f"{learners[0].server}/lab").url
