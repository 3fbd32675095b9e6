"""The singular and plural of names and of short forms."""

# "phosphorus", "chlorpyrifos", "cannabis" and "glass" are singular.
_SINGULAR_ENDINGS = ("us", "os", "is", "ss")


def singular(name: str) -> str:
    """Take "flavonoids" to "flavonoid" and "PCBs" to "PCB". Any other name, "Cs" and "Lys" too, stays as it is."""
    stem = name.removesuffix("s")
    if len(stem) < 2:
        return name
    return name if stem[-1].islower() and (len(stem) < 4 or name.endswith(_SINGULAR_ENDINGS)) else stem


def is_plural(name: str) -> bool:
    """Whether a name is plural. In a heading such as "Acids, Acyclic", the noun comes first."""
    noun = name.partition(", ")[0]
    return singular(noun) != noun


def short_forms(short: str) -> tuple[str, ...]:
    """A short form as it is written, and then in its other number if it has one."""
    if is_plural(short):
        return short, singular(short)
    return (short,) if short[-1].islower() or len(short) == 1 else (short, short + "s")
