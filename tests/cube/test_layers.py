"""The tensor API and the cube's part of the C API against NumPy."""

from functools import cache

import numpy as np
import pytest
from cube.models_950 import SOC, built, numbers, packed, scales_for
from cube_models import HERE, nz, product, quantised, scale_word, values
from helpers import build, kinds, launch


@cache
def tensor_api():
    return built("tensor_api.asc")


@cache
def c_api(line):
    return build((HERE / "c_api.asc").read_text(), line)


@pytest.mark.parametrize("way", range(4))
def test_layouts_say_how_batches_are_copied_and_multiplied(way):
    rng = np.random.default_rng(way)
    a, b, bias = values(rng, "half", 2, 40, 128), values(rng, "half", 2, 128, 72), values(rng, "half", 72)
    a, b, expected = (each.swapaxes(1, 2).copy() if way % 2 else each for each in (a, b, product(a, b) + bias))
    c = np.zeros(expected.shape, np.float32)
    assert kinds(tensor_api().batched[1](way, a, b, bias, c).expect(c, expected)) == []


def mx_product(way=0, wrong=0):
    rng, c = np.random.default_rng(0), np.zeros((32, 64), np.float32)
    (a, left), (b, right) = numbers(rng, "e2m1", 32, 128), numbers(rng, "e2m1", 64, 128)
    (of_a, left), (of_b, right) = scales_for(rng, left), scales_for(rng, right)
    scales = [each.reshape(-1, 2, 2).swapaxes(0, 1).copy() if way else each for each in (of_a, of_b)]
    return launch(tensor_api().mx[1], way, packed(a, "e2m1"), packed(b, "e2m1"), *scales, c, wrong), c, left @ right.T


@pytest.mark.parametrize("way", range(2))
def test_scales_in_every_pattern(way):
    run, c, expected = mx_product(way)
    assert kinds(run.expect(c, expected)) == []


def test_a_load_of_scales_needs_its_wait_too():
    finding = mx_product(wrong=3)[0].findings[0]
    assert finding.kind == "missing-sync"
    assert "L0B_MX" in finding.message


@pytest.mark.parametrize("line", ["", SOC])
def test_the_c_api_multiplies_with_a_bias_and_scales(line):
    rng, c = np.random.default_rng(0), np.zeros((32, 48), np.float16)
    a, b, bias = values(rng, "int8", 32, 64), values(rng, "int8", 48, 64), rng.integers(-999, 999, 48, np.int32)
    factors = rng.choice([0.75, 0.5], 48) / 64
    run = c_api(line).quantised[1](a, b, bias, np.array([*map(scale_word, factors)], np.uint64), c)
    assert kinds(run) == []
    np.testing.assert_array_equal(c, quantised(np.maximum(product(a, b.T) + bias, 0), factors, 0, np.float16))


def test_the_c_api_has_mx_and_the_paths_between_cores():
    rng, c = np.random.default_rng(0), np.zeros((48, 32), np.float32)
    (a, left), (b, right) = numbers(rng, "e4m3", 32, 64), numbers(rng, "e4m3", 64, 48)
    assert kinds(c_api(SOC).scaled[1](nz(a, 32).copy(), b, c).expect(c, 8 * (left @ right).T)) == []
