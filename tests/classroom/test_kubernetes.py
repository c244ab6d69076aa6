"""What the Zero to JupyterHub chart needs of our values."""

import yaml
from helpers import ROOT


def test_the_values_name_the_image_that_the_dockerfile_builds():
    """The chart's schema allows an empty name or tag, but its templates then give invalid YAML."""
    image = yaml.safe_load((ROOT / "deploy/values.yaml").read_text())["singleuser"]["image"]
    assert f" -t {image['name']}:{image['tag']} " in (ROOT / "deploy/Dockerfile").read_text()
