"""The countries that go by two unlike names, which a text uses in turn and never explains."""

_NAMES = """
    uk, united kingdom, britain, great britain
    us, usa, united states, america
    netherlands, holland
    ussr, soviet union
    myanmar, burma
    czechia, czech republic
    uae, united arab emirates
    north korea, dprk
    china, prc
    russia, russian federation
    turkey, türkiye
    eswatini, swaziland
"""
# Each country's number, by the words of a `Name`.
COUNTRIES = {
    tuple(name.split()): number for number, line in enumerate(_NAMES.strip().splitlines()) for name in line.split(",")
}
