"""The names of one dtype in op.json, host code, kernels and NumPy."""

from typing import NamedTuple


class DType(NamedTuple):
    number: int  # in aclDataType and ge::DataType
    host: str  # after DT_
    kernel: str
    spellings: tuple[str, ...]  # in op.json, the usual one first
    numpy: str | None


DTYPES = {
    number: DType(number, host, kernel, tuple(spellings.split()), numpy)
    for number, host, kernel, spellings, numpy in (
        (0, "FLOAT", "float", "float float32 fp32", "float32"),
        (1, "FLOAT16", "half", "float16 fp16 half", "float16"),
        (2, "INT8", "int8_t", "int8", "int8"),
        (3, "INT32", "int32_t", "int32", "int32"),
        (4, "UINT8", "uint8_t", "uint8", "uint8"),
        (6, "INT16", "int16_t", "int16", "int16"),
        (7, "UINT16", "uint16_t", "uint16", "uint16"),
        (8, "UINT32", "uint32_t", "uint32", "uint32"),
        (9, "INT64", "int64_t", "int64", "int64"),
        (10, "UINT64", "uint64_t", "uint64", "uint64"),
        (11, "DOUBLE", "double", "double float64", "float64"),
        (12, "BOOL", "bool", "bool", "bool"),
        (16, "COMPLEX64", "complex64", "complex64", "complex64"),
        (17, "COMPLEX128", "complex128", "complex128", "complex128"),
        (27, "BF16", "bfloat16_t", "bfloat16 bf16", "bfloat16"),
        (29, "INT4", "int4b_t", "int4", None),
        (34, "HIFLOAT8", "hifloat8_t", "hifloat8", None),
        (35, "FLOAT8_E5M2", "fp8_e5m2_t", "float8_e5m2", "float8_e5m2"),
        (36, "FLOAT8_E4M3FN", "fp8_e4m3fn_t", "float8_e4m3fn", "float8_e4m3fn"),
        (37, "FLOAT8_E8M0", "fp8_e8m0_t", "float8_e8m0", "float8_e8m0fnu"),
        (40, "FLOAT4_E2M1", "fp4x2_e2m1_t", "float4_e2m1", None),
        (41, "FLOAT4_E1M2", "fp4x2_e1m2_t", "float4_e1m2", None),
    )
}
BY_NUMPY = {dtype.numpy: dtype for dtype in DTYPES.values() if dtype.numpy is not None}
BY_KERNEL = {dtype.kernel: dtype for dtype in DTYPES.values()}
# NumPy has no such dtype, so an array of uint8 stands for it.
HIFLOAT8 = 34
BY_SPELLING = {spelling: dtype for dtype in DTYPES.values() for spelling in dtype.spellings}

FORMATS = {
    "NCHW": 0,
    "NHWC": 1,
    "ND": 2,
    "NC1HWC0": 3,
    "FRACTAL_Z": 4,
    "HWCN": 16,
    "NDHWC": 27,
    "FRACTAL_NZ": 29,
    "NCDHW": 30,
    "NDC1HWC0": 32,
    "NC": 35,
    "NCL": 47,
}


def kernel_type(number: int) -> str:
    """A dtype that kernels have no type for is left for the compiler to refuse, if the kernel uses it."""
    return DTYPES[number].kernel if number in DTYPES else "void"
