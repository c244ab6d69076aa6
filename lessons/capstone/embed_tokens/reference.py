import numpy as np
from ml_dtypes import bfloat16

VOCABULARY = 23


def check(answer, rng, tokens, hidden, blocks):
    embedding = rng.normal(size=(VOCABULARY, hidden)).astype(bfloat16)
    ids = rng.integers(0, VOCABULARY, tokens, np.int32)
    ids[-1] = VOCABULARY - 1
    x = np.full((tokens, hidden), np.nan, bfloat16)
    answer.embed_tokens[blocks](embedding, ids, x, tokens, hidden).expect(x, embedding[ids], rtol=0, atol=0)
