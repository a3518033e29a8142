"""Tell which submission is whose, and share a group's work among its members."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from tflite_edu.classroom.intake import submissions
from tflite_edu.classroom.intake.mentions import Certainty, Mentioned, Mentions
from tflite_edu.classroom.intake.roster import Person
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.intake.tables import key

_Rule = tuple[Callable[[Person], Sequence[str]], Callable[[Submission], Sequence[str]]]


def match(people: Sequence[Person], sent: Sequence[Submission]) -> dict[int, Submission]:
    """Submissions by their owner's row. Where two could be meant, neither is matched."""
    rules: list[_Rule] = [
        (lambda person: [person.id], lambda each: [each.id]),
        (lambda person: [person.name], lambda each: [each.name]),
        (_alias_keys, lambda each: [alias_key(each.id if each.platform == "anonymous" else each.name)]),
        (lambda person: person.spellings, lambda each: [key(each.name)]),
        # By what another list, the roster, says of them. A short number may be another list's own.
        (
            _alias_keys,
            lambda each: [alias for alias in _alias_keys(each.person) if len(alias) > 4 or alias.isalpha()],
        ),
        (lambda person: person.spellings, lambda each: [key(each.person.name)] if each.person else []),
    ]
    matched: dict[int, Submission] = {}
    for number, (keys_of_person, keys_of_submission) in enumerate(rules):
        taken = {each.student for each in matched.values()}
        owners: dict[str, set[Person]] = defaultdict(set)
        claims: dict[int, list[Submission]] = defaultdict(list)
        for person in people:
            for spelling in filter(None, keys_of_person(person)):
                if person.row not in matched:
                    owners[spelling].add(person)
        for each in sent:
            found = set().union(*(owners[spelling] for spelling in keys_of_submission(each)))
            if (
                each.student not in taken
                and len(found) == 1
                and _fits(person := found.pop(), each, by_id=not number)
            ):
                claims[person.row].append(each)
        matched |= {row: claim[0] for row, claim in claims.items() if len(claim) == 1}
    return matched


def _fits(person: Person, submission: Submission, by_id: bool) -> bool:
    """One site's ids mean nothing on another. On the same site, another id is a namesake's."""
    same_site = bool(submission.platform) and person.platform == submission.platform
    if submission.platform == "anonymous":
        return person.id != submission.id
    if not by_id:
        return not same_site
    if submission.platform == "moodle":  # The number may be a group's, or from another assignment.
        is_blind = key(person.name).endswith(person.id) and not person.groups
        return same_site and (is_blind or person.could_be(submission.name))
    return same_site or (submission.platform == "canvas" and not person.platform)


def _alias_keys(person: Person | None) -> list[str]:
    return [alias_key(alias) for alias in person.aliases] if person else []


def alias_key(alias: str) -> str:
    """Excel drops the zeros at the start of a student number."""
    return key(alias).lstrip("0")


def surely(
    people: Sequence[Person], sent: Sequence[Submission], titles: Collection[str]
) -> dict[int, Submission]:
    """As `match`, and also by a part of a name where that is no guess."""
    matched = match(people, sent)
    return matched | _by_a_part(_mentioned(people, sent, matched, titles), sent, matched, "sure")


def _mentioned(
    people: Sequence[Person],
    sent: Sequence[Submission],
    matched: dict[int, Submission],
    titles: Collection[str],
) -> dict[str, Mentioned]:
    """For those that are not matched, and that a person named."""
    mentions, taken = Mentions(people, titles), {each.student for each in matched.values()}
    left = [each for each in sent if not (each.student in taken or each.platform or each.group)]
    return {each.student: found for each in left if (found := mentions.of(each.name)).people}


def _by_a_part(
    mentioned: dict[str, Mentioned],
    sent: Sequence[Submission],
    matched: dict[int, Submission],
    certainty: Certainty,
) -> dict[int, Submission]:
    claims: dict[int, list[Submission]] = defaultdict(list)
    for each in sent:
        found = mentioned.get(each.student)
        if found and found.certainty in ("sure", certainty) and found.people[0].row not in matched:
            claims[found.people[0].row].append(each)
    return {row: claim[0] for row, claim in claims.items() if len(claim) == 1}


def _with_guess(submission: Submission, found: Mentioned | None, is_matched: bool) -> Submission:
    if not found or (is_matched and found.certainty == "sure"):
        return submission
    who = " or ".join(f"{each.name} ({each.id})" if each.id else each.name for each in found.people[:5])
    if is_matched:
        return submission.flagged(f"credited to {who} by a part of its name; if that is wrong, rename it")
    if found.certainty == "unclear":
        return submission.flagged(f"it could be the work of {who}, so it is matched to nobody; rename it")
    return submission.flagged(
        f"it and another submission both name {who}; if both are theirs, put them in one folder"
    )


def whole_class(
    people: Sequence[Person],
    sent: Sequence[Submission],
    grouped: Sequence[Person],
    titles: Collection[str] = (),
) -> list[Submission]:
    """A submission for every student: their own, their group's, or one without files.

    `grouped` is the list that names the groups, which may be `people` itself.
    """
    found = submissions.named(_by_member(grouped, sent))
    matched = match(people, found)
    mentioned = _mentioned(people, found, matched, titles)
    matched |= _by_a_part(mentioned, found, matched, "sure")
    matched |= _by_a_part(mentioned, found, matched, "likely")
    owners = {each.student: person for person in people if (each := matched.get(person.row))}
    found = [_with_guess(each, mentioned.get(each.student), each.student in owners) for each in found]
    found = [_with_owner(each, owners.get(each.student), people) for each in found]
    taken = {each.student for each in found}
    for person in people:
        if person.row not in matched:
            student = person.name
            while student in taken:
                student += f" ({person.id or 'roster'})"
            taken.add(student)
            found.append(Submission(student, person.name, person.platform, person.id, person=person))
    return found


def _with_owner(submission: Submission, owner: Person | None, people: Sequence[Person]) -> Submission:
    if owner is None and submission.platform == "moodle":
        for person in people:
            if (person.platform, person.id) == ("moodle", submission.id):
                return submission.flagged(
                    f"its number is that of {person.name} in the sheet, so it is matched to nobody; "
                    "it may be a group's, or the sheet may be another assignment's"
                )
    is_named = submission.platform == "canvas" and not submission.name.startswith("anon_")
    if owner and is_named and not owner.could_be(submission.name):
        submission = submission.flagged(
            f"credited by its id to {owner.name} alone; "
            "if it is a group's, pass a --roster with a group column"
        )
    return replace(submission, person=owner)


def _by_member(people: Sequence[Person], sent: Sequence[Submission]) -> list[Submission]:
    members: dict[str, list[Person]] = defaultdict(list)
    for person in people:
        for group in person.groups:
            members[group].append(person)
    found: list[Submission] = []
    claims: dict[str, list[Submission]] = defaultdict(list)
    for each in sent:
        if len(groups := _groups_named(each, members)) == 1:
            claims[groups[0]].append(each)
        else:
            found.append(each.flagged(f"it could be the work of {' or '.join(groups)}") if groups else each)

    own = match(people, found)
    for group, claim in claims.items():
        if len(claim) > 1 and claim[0].platform == "moodle":  # Canvas would give one for each uploader.
            found += [each.flagged(f"more than one group is named {group}") for each in claim]
            continue
        work = claim[0]
        for other in claim[1:]:
            work = work.with_files_of(other)
        for person in members[group]:
            if person.row in own:
                found[found.index(own[person.row])] = own[person.row].flagged(
                    f"graded on their own file, although their group, {group}, handed one in too"
                )
            else:
                found.append(
                    replace(work, name=person.name, platform=person.platform, id=person.id, group=group)
                )
    return found


def _groups_named(submission: Submission, members: dict[str, list[Person]]) -> list[str]:
    """Moodle writes a group's name with spaces for underscores, and Canvas in small letters with none."""
    if exact := [group for group in members if group.replace("_", " ") == submission.name]:
        return exact
    alike = [group for group in members if key(group) and key(group) == key(submission.name)]
    if submission.platform == "canvas":  # Its id is a member's.
        uploader = [
            (group, person) for group in members for person in members[group] if person.id == submission.id
        ]
        return [group for group, person in uploader if group in alike] or alike
    return alike
