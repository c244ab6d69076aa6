"""What a Chinese input method types in place of the characters that code needs."""

_PLAIN = {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}
_PLAIN |= dict(zip("\u3000“”‘’。、【】《》「」—…·￥", " \"\"''.,[]<>{}_^`$", strict=True))


def first_full_width(text: str) -> tuple[int, str] | None:
    """Its position, and the character that was meant."""
    return next(((at, _PLAIN[each]) for at, each in enumerate(text) if each in _PLAIN), None)
