"""Decides whose a file is when a platform says which account handed it in."""

from collections import Counter, defaultdict

from msgspec.structs import replace

from leafgrade.intake.file import File
from leafgrade.intake.names import Names, row_id, without_canvas_number
from leafgrade.intake.owners import Owner
from leafgrade.intake.people import People, has_teams, may_be_a_team
from leafgrade.intake.person_names import leftovers, words
from leafgrade.model import Student
from leafgrade.notes import Note


def by_account(files: list[File], names: Names, people: People) -> dict[File, Owner]:
    """All of one account's files have one owner. A *claim* is an id in a file's name."""
    accounts = _grouped(files)
    claims = {account: _claims(own, names) for account, own in accounts.items()}
    known = {
        a: srn for a, own in accounts.items() if (srn := _srn_from_platform(own[-1], names, people))
    }
    usable = claims
    if not any(claims.values()):  # a university whose ids do not fit the pattern
        usable = {account: _free_claims(own, names) for account, own in accounts.items()}
    taken = set(known.values())
    claimants = Counter(srn for account in accounts.keys() - known for srn in usable[account])

    def owner_of(file: File) -> Owner:
        account = file.account
        if team := tuple(member.srn for member in people.team_of(file)):
            return Owner(team[0], team=team)
        namesake = people.named(file.account_name)
        suggestions = (namesake.srn,) if namesake else ()
        own = usable[account] - taken
        if len(own) > 1:
            own = own.intersection(suggestions) or {srn for srn in own if claimants[srn] == 1}
        claimed = own.pop() if len(own) == 1 and own.issuperset(suggestions) else ""
        srn = known.get(account) or claimed
        if may_be_a_team(file, people.by_srn.get(srn.upper()) or namesake):
            return _unknown_team(file)
        if srn:
            others = tuple(sorted(claims[account] - {srn}))
            return Owner(srn, flag=Note("named-for-another", srns=others) if others else None)
        if others := tuple(sorted(usable[account])):
            doubt = Note("account-with-other-ids", srns=others, text=_who(file))
        else:
            doubt = Note("account-with-no-id", text=_who(file))
        return Owner(_row_of(file), doubt, suggestions)

    owners = {account: owner_of(own[-1]) for account, own in accounts.items()}
    # A team may be named after its members: one who handed in, and one who seems absent.
    present = {srn.upper() for owner in owners.values() for srn in owner.team or [owner.srn]}
    absent = {w for srn, s in people.by_srn.items() if srn not in present for w in words(s.name)}
    for account, owner in owners.items():
        student, file = people.by_srn.get(owner.srn.upper()), accounts[account][-1]
        if owner.team or not (student and has_teams(file)):
            continue
        rests = leftovers(file.account_name, student.name)
        if all(rests) and any(len(r) > 1 and r in absent for r in rests):
            owners[account] = _unknown_team(file)
    return {file: owners[file.account] for file in files}


def _unknown_team(file: File) -> Owner:
    return Owner(_row_of(file), Note("team-with-no-members", text=_who(file)))


def _row_of(file: File) -> str:
    return row_id(file.account.replace(":", "-"))


def _who(file: File) -> str:
    return f"{file.account_name} ({file.account})" if file.account_name else file.account


def with_claimed_srns(roster: list[Student], files: list[File], names: Names) -> list[Student]:
    """A worksheet may have no SRN column. Its students then take the SRN on their own files."""
    lacking = [s for s in roster if has_stand_in_id(s) and not names.is_srn(s.srn)]
    if not lacking:
        return roster
    people = People(roster)
    claims: dict[str, set[str]] = {}
    for own in _grouped(files).values():
        if not (people.team_of(own[-1]) or may_be_a_team(own[-1], people.with_ids_of(own[-1]))):
            claims |= dict.fromkeys(own[-1].platform_ids, _claims(own, names))
    sole = {srn for srns in claims.values() if len(srns) == 1 for srn in srns}
    claims = {id_: srns - sole if len(srns) > 1 else srns for id_, srns in claims.items()}
    holders = Counter([*people.by_srn, *(srn for srns in claims.values() for srn in srns)])
    for student in lacking:
        srns = [s for id_ in student.platform_ids for s in claims.get(id_, ()) if holders[s] == 1]
        if len(srns) == 1:
            people.by_srn[student.srn] = replace(student, srn=srns[0])
    return list(people.by_srn.values())


def has_stand_in_id(student: Student) -> bool:
    """Whether the class list gave no SRN, so that a login or the platform's number stands in."""
    stand_ins = (id_.removeprefix("login:").replace(":", "-") for id_ in student.platform_ids)
    return row_id(student.srn).lower() in stand_ins


def _grouped(files: list[File]) -> dict[str, list[File]]:
    accounts = defaultdict(list)
    for file in files:
        if file.account:
            accounts[file.account].append(file)
    return accounts


def _srn_from_platform(file: File, names: Names, people: People) -> str:
    """From the account itself, which a student cannot type."""
    login = row_id(file.login.upper())
    if login in people.by_srn:
        return login
    student = people.with_ids_of(file)
    return student.srn if student else login if names.is_srn(login) else ""


def _claims(files: list[File], names: Names) -> set[str]:
    """Those on the account's code, or else on anything."""
    on_code = {names.srn(file.names) for file in files if file.kind == "code"} - {""}
    return on_code or {names.srn(file.names) for file in files} - {""}


def _free_claims(files: list[File], names: Names) -> set[str]:
    if files[-1].login:
        return {row_id(files[-1].login)}
    work = [file for file in files if file.is_solution] or [f for f in files if f.is_work]
    own = [file.names[0] for file in work if file.names]
    if files[-1].platform == "canvas":
        own = [without_canvas_number(name) for name in own]
    return set(map(names.free_id, own)) - {""}
