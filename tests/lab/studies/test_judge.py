import io
import zipfile

import openpyxl
import pytest
import trio

from anthill.lab.studies.grading.evidence import fit, gather
from anthill.lab.studies.spec import RunLimits, Task
from anthill.lab.studies.work import Work
from tests.lab.studies.lab import LOAD, files, sh, toolchain, verdict
from tests.support.programs import need
from tests.support.scripted_model import Fail, Say, in_order

TASK = {"grader": None, "criteria": ["It rhymes", "It is short"]}


def test_another_model_judges_each_criterion_from_the_work_and_the_transcript(lab):
    judge = {"api": "openai", "name": "wiser", "base_url": lab.server.endpoint("openai").base_url}
    lab.describe(task=TASK, arm={"skill": lab.skill()}, judge=judge)
    work = sh("echo cat h$(echo a)t > poem # aside")
    report = lab.run(in_order(LOAD, work, Say("Written."), verdict(True, False)))
    [run], asked = report.runs, lab.server.requests[-1]
    assert all(part in asked.prompts[0] for part in ("It rhymes", "cat hat", "Written.", "aside"))
    assert "Be good" not in asked.prompts[0] and "demo" not in asked.prompts[0]
    assert asked.body["model"] == "wiser" and asked.body["tool_choice"] != "auto"
    assert (run.outcome, run.tokens, run.usage["judge"].total) == ("failed", 330, 110)
    assert [(each.met, each.judged) for each in report.arms[0].criteria] == [(1, 1), (0, 1)]
    assert "0 of 1 in task: It is short" in lab.invoke("report", "results").stdout


@pytest.mark.parametrize("failure", [[Fail(400)], [Say("All met!"), verdict(True), Say("Yes.")]])
def test_a_judges_failure_does_not_pay_for_the_assistant_again(lab, failure):
    lab.describe(task=TASK)
    assert lab.run(in_order(Say("Done."), *failure)).runs[0].outcome == "grader_error"
    [run] = lab.run(in_order(verdict(True, True))).runs
    assert (run.outcome, len(lab.server.requests)) == ("passed", 2 + len(failure))


def test_the_judge_is_not_paid_for_a_run_that_the_budget_cut_short(lab):
    lab.describe(task=TASK, budget={"turns": 1})
    [run] = lab.run(in_order(sh(":"), verdict(True, True))).runs
    assert (run.unfinished, len(lab.server.requests)) == (True, 1)


def test_work_that_overflows_the_judge_is_cut_until_it_fits(lab):
    def judge(request):
        if "verdict" not in request.tools:
            return Say("long " * 2000)
        fits = len(request.prompts[0]) < 4000
        return verdict(True, True) if fits else Fail(400, message="maximum context length")

    lab.describe(task=TASK)
    [run] = lab.run(judge).runs
    assert run.outcome == "passed" and "did not see all of: Final answer" in run.flags[0]


def shown(work):
    need("bwrap")
    task = Task("t", "Write zebra.txt.", criteria=("Good",))
    exhibits = trio.run(gather, task, {}, Work(files(work)), [], toolchain(), RunLimits())
    return {each.title: each.text for each in fit(exhibits, 120_000)}


def test_the_right_file_is_not_lost_behind_large_ones():
    work = {f"{number}.log": "x" * 200_000 for number in range(70)} | {"zebra.txt": "right"}
    texts = shown(work)
    assert texts["File 'zebra.txt' (added)"] == "right"
    assert sum(map(len, texts.values())) < 125_000


def test_spreadsheets_and_documents_are_shown_as_text():
    book, sheet, letter = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["Total", 41, "=B1+1"])
    book.save(sheet)
    with zipfile.ZipFile(letter, "w") as parts:
        parts.writestr("word/document.xml", '<d xmlns="w"><p><t>Dear</t><t> all</t></p></d>')
    pdf = (
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1"
        b"/BaseFont/Helvetica>>>>>>>>endobj\n"
        b"4 0 obj<</Length 23>>stream\nBT /F 9 Tf (Paid) Tj ET\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>\nstartxref\n1\n%%EOF"
    )
    work = {"a.xlsx": sheet.getvalue(), "b.docx": letter.getvalue(), "c.pdf": pdf}
    text = str(shown(work))
    assert "A1: Total | B1: 41 | C1: =B1+1" in text and "Dear all" in text and "Paid" in text
