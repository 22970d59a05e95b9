"""What a column is by default. A name can raise a suspicion, but only the cells confirm it."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from coursekit.tables.cells import GAPS, NUMBER_GAPS, is_number, key, spaced, words_like_na
from coursekit.tables.column import Column

NUMBER, CATEGORY, ID, MAYBE_ID = "number", "category", "id", "maybe id"
MANY = 20  # distinct values, more than a feature usually has as categories
_CASE = "(patient|passenger|customer|client|user|student|subject|participant|employee|person"
_CASE += "|account|sample|case|record|row|order|serial)"
_CASE_ID = re.compile(rf"id|{_CASE} ?(id|code|no|nr|nbr|num|number|names)|unnamed 0.*|mrn|uuid")
_ID = re.compile(r"(.* )?(id|identifier)( \d+| ?no| ?number)?|id .*|.*([编序学工证院]号|[^a-z]id)")
_ID_HINT = re.compile(
    rf"(.* )?(no|nr|nbr|number|key|index|idx|obs|seqn?)|.*([^aou]id|num|code)|{_CASE}"
)
_CODE = re.compile(
    rf"((first|last|full|sur|family|{_CASE}) ?)?name|ticket|e ?mail|姓名"
    r"|(\w+ )?(zip|(zip|post|postal|pin) ?code|postal|plz|(tele|cell)?phone|tel|mobile|fax)"
    r" ?(\d|no|nr|num|number)?|.*(邮编|邮政编码|电话|手机)(号码?)?"
)
_PERSON = re.compile(rf"(full |{_CASE} )?name|{_CASE}|姓名")
_MEASURE = re.compile(r"\b(age|year|month|week|day|hour|minute|time|dose|temp|score)|年龄")
_DATE_NAME = re.compile(r"(.* )?((?<!to )date|timestamp|datetime)|date of .*|dob|.*日期")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(?i)(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d{4}年\d.*|\d\d?:\d\d(:\d\d)?|(19|20)\d\d[-/][01]\d"
    rf"|(\w+, )?(\d\d?[- ])?{_MONTH}[- ]\d+,?)([ t].*)?|(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d"
)


def kind(column: Column) -> str:
    return NUMBER if column.is_numbers else CATEGORY


def default_role(column: Column, position: int, is_alone: bool) -> str:
    """NUMBER, CATEGORY, ID or MAYBE_ID, or else the reason for leaving the column out."""
    look = _Look(column)
    if role := look.id_by_name():
        return role
    if reason := look.why_unfit():
        return reason
    if look.is_named_id and look.distinct > 2 and not (look.has_fractions or look.is_varied):
        return CATEGORY  # a few sites or batches
    if not column.is_numbers:
        return look.role_of_text(position)
    if look.has_fractions or _MEASURE.search(look.name) or (is_alone and not look.is_hinted):
        return NUMBER
    return look.role_of_whole_numbers(position)


class _Look:
    """What a column's name and a sample of its cells show."""

    def __init__(self, column: Column) -> None:
        self.column, self.name = column, spaced(column.name.replace("#", " no"))
        self.is_named_id, self.is_hinted = _ID.fullmatch(self.name), _ID_HINT.fullmatch(self.name)
        self.words = Counter(word.removesuffix(".0") for word in column.sample)
        self.distinct = len(set(map(key, self.words)))
        self.is_varied = self.distinct >= 10 or self.distinct > max(2, self.words.total() / 2)
        self.has_fractions = column.is_numbers and self.some(r"[.,]\d\d?$|\.\d")
        self.has_digits = not self.has_fractions and self.all(r"\d")

    def some(self, pattern: str) -> bool:
        return any(map(re.compile(pattern).search, self.words))

    def all(self, pattern: str) -> bool:
        return all(map(re.compile(pattern).search, self.words))

    def share(self, test: Callable[[str], object]) -> float:
        return sum(n for word, n in self.words.items() if test(word)) / max(1, self.words.total())

    def id_by_name(self) -> str | None:
        is_flag = self.distinct <= 2 and not self.some(r"[2-9]|\d\d")
        if self.distinct <= 1 or self.has_fractions or is_flag:
            return None
        is_case = self.name in ("patient", "subject") and self.has_digits
        if is_case or _CASE_ID.fullmatch(self.name) or (self.is_named_id and self.is_varied):
            return ID
        is_person = _PERSON.fullmatch(self.name) and self.is_varied and not self.has_digits
        cells, repeats = self.column.cells, self.distinct < self.words.total()
        return MAYBE_ID if is_person and repeats and cells.nunique() <= cells.count() / 2 else None

    def why_unfit(self) -> str | None:
        column, is_long = self.column, not self.has_fractions and self.some(r"\d{4}")
        if _CODE.fullmatch(self.name) and (is_long or (self.is_varied and not column.is_numbers)):
            return "it holds names or codes"
        codes = GAPS | NUMBER_GAPS if column.is_numbers else GAPS
        is_na_in_doubt = not column.has_known_gaps and words_like_na(self.words)
        gaps = column.gaps(codes - {"NA"} if is_na_in_doubt else codes).sum()
        if gaps > len(column.cells) / 2:
            return f"{gaps:,} of its {len(column.cells):,} cells are empty"
        is_named_date = _DATE_NAME.fullmatch(self.name) and self.all(r"^\d{4}|\d[^\d.,]+\d")
        if is_named_date or column.cells.dtype.kind == "m" or self.share(_DATE.fullmatch) > 0.8:
            return "it holds dates or times"
        if self.distinct <= 1 and len(column.words().categories) <= 1 and not is_na_in_doubt:
            return "it never varies"
        return None

    def role_of_text(self, position: int) -> str:
        is_many = self.distinct >= MANY
        has_one_form = len({re.sub(r"[-\d., ]", "", word) for word in list(self.words)[:100]}) == 1
        if is_many and has_one_form and self.all(r"^-?\d[\d.,]* ?[^\d\s]+$"):
            return "its numbers have a unit. To use it, take the unit out of its cells"
        is_numbered = is_many and self.all(r"^\D+\d+$")  # P1, P2, ...
        is_confirmed = self.is_hinted and self.is_varied and self.has_digits
        if is_confirmed or (is_numbered and position == 0):
            return ID
        if self.column.is_banded or self.is_named_id or self.column.cells.dtype == "category":
            return CATEGORY
        if self.distinct > max(3, self.words.total() / 2):
            return "most of its text differs from row to row, as names and codes do"
        if self.share(is_number) > 0.5:
            return "it mixes numbers with text, as codes do"
        return MAYBE_ID if is_numbered and has_one_form else CATEGORY

    def role_of_whole_numbers(self, position: int) -> str:
        values = self.column.numbers(self.column.decimal())[0]
        values = values[np.isfinite(values)]
        if len(values) < 3 or (values[:1000] % 1).any():
            return NUMBER
        rising = np.mean(values[1:] >= values[:-1])
        ordered = values if rising == 1 else np.sort(values)
        sizes = np.diff(np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1], True]))
        count, distinct = len(values), len(sizes)
        low, span = ordered[0], ordered[-1] - ordered[0] + 1
        is_dense, is_hinted = span <= 1.1 * distinct, self.is_hinted
        is_nameless = self.column.name == str(position)
        is_large = ordered[count // 2] >= 10_000 and np.mean(values[:1000] % 10 == 0) < 0.5
        if distinct == count:
            # A short run can be a measurement, such as ages 20 to 60. Measurements that are as
            # crowded as these would have had about count² / (2 span) ties.
            starts_a_count = low in (0, 1) and position == 0 and count >= (5 if is_nameless else 20)
            if is_dense and (is_hinted or starts_a_count) or (is_hinted and rising == 1):
                return ID
            if count >= 100 and count**2 / (2 * span) > 10:
                return ID if is_dense or is_hinted else MAYBE_ID
            if is_large and count >= 30 and low >= 1e7 and ordered.mean() > span / 4:
                return MAYBE_ID  # Amounts this large would have a long tail.
        elif 10 <= distinct <= count / 2:
            is_in_blocks = 1 + np.count_nonzero(np.diff(values)) == distinct
            is_balanced = sizes.min() == sizes.max()
            if is_hinted and is_in_blocks:
                return ID
            is_numbering = is_dense and low in (0, 1)
            if (is_hinted and is_balanced) or (is_numbering and self.name.endswith("id")):
                return MAYBE_ID
            if is_in_blocks and distinct >= MANY and (is_balanced or (is_dense and low == 1)):
                return MAYBE_ID
        if is_hinted and distinct >= min(10, count) and (low >= 1000 or is_large):
            return MAYBE_ID
        if not (is_nameless and position == 0 and is_large) or distinct < count / 5:
            return NUMBER
        # Ids are handed out in batches, so they mostly rise. Prices are unordered or fully sorted.
        return ID if count >= 30 and 0.75 < rising < 1 else MAYBE_ID
