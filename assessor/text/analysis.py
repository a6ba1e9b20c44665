"""When two words count as the same. Topics and documents go through the same analysis."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from importlib import import_module
from zlib import crc32

import regex

from assessor.errors import AssessorError
from assessor.text.stop_words import STOP_WORDS

MATCHINGS = ("exact", "stems", "lemmas")

LANGUAGES: Mapping[str, str] = {
    "sq": "Albanian", "ar": "Arabic", "hy": "Armenian", "eu": "Basque", "bn": "Bengali", "bg": "Bulgarian",
    "my": "Burmese", "ca": "Catalan", "zh": "Chinese", "hr": "Croatian", "cs": "Czech", "da": "Danish", "nl": "Dutch",
    "en": "English", "et": "Estonian", "fi": "Finnish", "fr": "French", "de": "German", "el": "Greek", "he": "Hebrew",
    "hi": "Hindi", "hu": "Hungarian", "is": "Icelandic", "id": "Indonesian", "ga": "Irish", "it": "Italian",
    "ja": "Japanese", "km": "Khmer", "ko": "Korean", "lo": "Lao", "lv": "Latvian", "lt": "Lithuanian", "ms": "Malay",
    "ne": "Nepali", "no": "Norwegian", "fa": "Persian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian",
    "ru": "Russian", "sr": "Serbian", "sk": "Slovak", "sl": "Slovenian", "es": "Spanish", "sw": "Swahili",
    "sv": "Swedish", "tl": "Tagalog", "ta": "Tamil", "th": "Thai", "tr": "Turkish", "uk": "Ukrainian", "ur": "Urdu",
    "vi": "Vietnamese", "cy": "Welsh", "und": "Other",
}  # fmt: skip

_EXACT_ONLY = {"bn", "ja", "km", "ko", "lo", "my", "th", "und", "ur", "vi", "zh"}
_NO_STEMS = {"bg", "cy", "he", "is", "lv", "ms", "sk", "sl", "sq", "sw", "tl", "uk"}
_NO_LEMMAS = {"eu", "ne", "ta"}
_STEMMER_CODES = {"hr": "sr"}
_LEMMA_CODES = {"hr": "hbs", "no": "nb", "sr": "hbs"}
_DECIMAL_POINT = _EXACT_ONLY - {"vi"} | {"ar", "cy", "en", "ga", "he", "hi", "ms", "ne", "sw", "ta", "tl"}

_OPTIONAL = regex.compile(r"[\p{Cf}\p{Variation_Selector}\u0640\u064b-\u065f\u0670\u0591-\u05bd\u05bf\u05c1\u05c2]")
"""Soft hyphens, joiners, and the vowel points of Arabic and Hebrew."""
_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_DIGIT = regex.compile(r"\d")
_DOTTED = regex.compile(r"(?:\p{L}\.)+\p{L}\.?")
_HYPHEN = regex.compile(r"(?<!\d)-|-(?!\d)")
"""Any hyphen but one between digits: 1-2 is not 12."""
_PUNCTUATION = str.maketrans("’ʼ\u2010♯", "''-#")
_SPELLINGS = str.maketrans("أإآٱیکё", "اااايكе")
_ARABIC_AND_THE = regex.compile(r"^[وف](?=ال...|[بك]ال..|لل..)")


class Analyzer:
    """Turns a word into keys. Two words match when they share a key.

    A language without lemmas uses its stems, one without stems its lemmas, and one with neither exact forms:
    `effective_matching` says which. Stemmers and dictionaries load on first use. Use it from one thread at a time.
    """

    def __init__(self, language: str = "en", matching: str = "stems") -> None:
        if language not in LANGUAGES:
            raise AssessorError(f'"{language}" is not a known language. Use one of {", ".join(sorted(LANGUAGES))}.')
        if matching not in MATCHINGS:
            raise AssessorError(f'"{matching}" is not a way to match terms. Use one of {", ".join(MATCHINGS)}.')
        self.language = language
        self.matching = matching
        self.effective_matching = _available(language, matching)
        separators = ", ٬" if language in _DECIMAL_POINT else ". "
        self._thousands = regex.compile(rf"(?<=\d)[{separators}](?=\d{{3}}(?!\d))")
        self._stop_words = {self._fold(word) for word in STOP_WORDS.get(language, "").split()}
        self.keys: Callable[[str], frozenset[str]] = lru_cache(maxsize=100_000)(self._keys)

    @property
    def has_stop_words(self) -> bool:
        return bool(self._stop_words)

    @property
    def edition(self) -> str:
        """Differs if another version of a library or of the stop words may give other terms."""
        version = ""
        if self.effective_matching != "exact":
            library = import_module("Stemmer" if self.effective_matching == "stems" else "simplemma")
            version = library.version() if self.effective_matching == "stems" else library.__version__
        return f"{self.effective_matching}-{crc32(repr((version, sorted(self._stop_words))).encode()):08x}"

    def is_stop_word(self, word: str) -> bool:
        return self._fold(self._plain(word)) in self._stop_words

    def is_acronym(self, word: str) -> bool:
        """Longer words in capitals are more often shouted than abbreviated."""
        plain = self._plain(word)
        return plain.isupper() and plain.isalpha() and 2 <= len(plain) <= 4

    def acronym_keys(self, word: str) -> frozenset[str]:
        """An acronym has no stem (AIDS is not aid), and needs its capitals where it spells a small word (US, WHO)."""
        folded = self._fold(self._plain(word))
        return frozenset({("capitals:" if len(folded) == 2 or folded in self._stop_words else "form:") + folded})

    def form(self, word: str) -> str:
        """The word as an index keeps it: in lower case, but still spelled as a dictionary has it."""
        plain = self._plain(word)
        return (plain.replace("I", "ı") if self.language == "tr" else plain).replace("İ", "i").lower()

    def term(self, form: str) -> str:
        """The one term that a ranker counts a form as: its stem, its lemma, or itself."""
        return self.terms([form])[0][0]

    def terms(self, forms: Sequence[str]) -> tuple[list[str], list[bool]]:
        """Each form's term, and whether the form is a stop word. Quick for many at once."""
        terms = folded = [form if form.isascii() else self._fold(form) for form in forms]
        if self.effective_matching != "exact":
            root, given = (self._stem, folded) if self.effective_matching == "stems" else (self._lemma, forms)
            terms = [
                root(word) if word and not word[-1].isdigit() else same
                for word, same in zip(given, folded, strict=True)
            ]
        return terms, list(map(self._stop_words.__contains__, folded))

    def _keys(self, word: str) -> frozenset[str]:
        plain = self._plain(word)
        folded = self._fold(plain)
        keys = {"form:" + folded}
        if self.is_acronym(word):
            keys.add("capitals:" + folded)
        elif plain.endswith("s") and self.is_acronym(plain[:-1]):
            keys |= self.acronym_keys(plain[:-1])
        if folded and folded not in self._stop_words and not folded[-1].isdigit():
            keys.update("root:" + root for root in self._roots(plain, folded))
        return frozenset(keys)

    def _plain(self, word: str) -> str:
        """The word without what writers vary freely, but with its case."""
        if word.isascii() and word.isalpha():
            return word
        word = _OPTIONAL.sub("", unicodedata.normalize("NFKC", word)).translate(_PUNCTUATION)
        word = word[:-2] if word.endswith(("'s", "'S")) else word
        if _DOTTED.fullmatch(word):
            return word.replace(".", "").upper()
        word = _DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], digit[0])), word)
        return self._thousands.sub("", _HYPHEN.sub("", word))

    def _fold(self, word: str) -> str:
        if self.language == "tr":
            word = word.replace("I", "ı")
        word = word.replace("İ", "i").casefold()
        if word.isascii():
            return word
        if self.language == "en":
            # Accents are optional in English (café); elsewhere they tell words apart.
            word = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word)))
        return word.translate(_SPELLINGS)

    def _roots(self, plain: str, folded: str) -> Iterable[str]:
        """A word's stem or its possible lemmas."""
        if self.effective_matching == "lemmas":
            # The form itself stays a candidate: "saw" may be the lemma of "saws" as well as a form of "see".
            return {folded, *map(self._lemma, {plain, plain.lower()})}
        return (self._stem(folded),) if self.effective_matching == "stems" else ()

    @cached_property
    def _stem(self) -> Callable[[str], str]:
        import Stemmer

        stem: Callable[[str], str] = Stemmer.Stemmer(_STEMMER_CODES.get(self.language, self.language), 0).stemWord
        if self.language == "ar":
            # Snowball leaves the article on when a conjunction stands before it.
            return lambda folded: stem(_ARABIC_AND_THE.sub("", folded))
        return stem

    @cached_property
    def _lemma(self) -> Callable[[str], str]:
        from simplemma import lemmatize

        code = _LEMMA_CODES.get(self.language, self.language)
        return lambda plain: self._fold(lemmatize(plain, code))


def _available(language: str, matching: str) -> str:
    if matching == "exact" or language in _EXACT_ONLY:
        return "exact"
    if language in _NO_STEMS:
        return "lemmas"
    return "stems" if language in _NO_LEMMAS else matching
