"""Answers requests on one pipe, through another. Each message is a line of JSON."""

import gc
import sys

import msgspec
from clang.cindex import TranslationUnitLoadError

from ascendc_front_end.explaining import explain
from ascendc_front_end.model import Complete, Explain, Outline, Precompile, Read, Request
from ascendc_front_end.offering import complete
from ascendc_front_end.outlining import outline
from ascendc_front_end.passes import read
from ascendc_front_end.unit import precompile


def _answer(request: Request) -> object:
    match request:
        case Read():
            return read(request)
        case Precompile():
            return precompile(request)
        case Outline():
            return outline(request)
        case Complete():
            return complete(request)
        case Explain():
            return explain(request)


def serve(requests_fd: int, answers_fd: int) -> None:
    decoder: msgspec.json.Decoder[Request] = msgspec.json.Decoder(Request)
    # The garbage is collected between requests, while the compiler runs.
    gc.disable()
    gc.freeze()
    with open(requests_fd, "rb") as requests, open(answers_fd, "wb") as answers:
        for request in map(decoder.decode, requests):
            try:
                answer = _answer(request)
            except (TranslationUnitLoadError, RecursionError) as error:
                # libclang has survived a crash of its own, and cannot be trusted any more.
                sys.exit(str(error))
            answers.write(msgspec.json.encode(answer) + b"\n")
            answers.flush()
            gc.collect()


serve(*map(int, sys.argv[1:]))
