import base64
import io
import re
import shutil
import zipfile

import openpyxl
import pytest
import trio
from matplotlib.image import imread
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font, PatternFill

from anthill.lab.models import Image
from anthill.lab.sandbox import PATH
from anthill.lab.studies.grading.evidence import Exhibit, fit, fit_images, gather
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


def exhibits_of(work):
    need("bwrap")
    task = Task("t", "Write zebra.txt.", criteria=("Good",))
    return trio.run(gather, task, {}, Work(files(work)), [], toolchain(), RunLimits())


def shown(work):
    return {each.title: each.text for each in fit(exhibits_of(work), 120_000)}


def test_the_right_file_is_not_lost_behind_large_ones():
    work = {f"{number}.log": "x" * 200_000 for number in range(70)} | {"zebra.txt": "right"}
    texts = shown(work)
    assert texts["File 'zebra.txt' (added)"] == "right"
    assert sum(map(len, texts.values())) < 125_000


def spreadsheet():
    book, file = openpyxl.Workbook(), io.BytesIO()
    sheet, chart = book.active, BarChart()
    sheet.append(["Total", 41, "=B1+1"])
    sheet["B1"].number_format, sheet["B1"].font = "0.0%", Font(bold=True, color="0000FF")
    sheet["C1"].fill = PatternFill("solid", fgColor="FFFF00")
    chart.title = "Costs"
    chart.add_data(Reference(sheet, 2, 1))
    sheet.add_chart(chart, "M2")
    book.save(file)
    return file.getvalue()


def form(value):
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[5 0 R]>>>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/MediaBox[0 0 101 50]/Annots[5 0 R]/Contents 4 0 R/Resources"
        b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        b"4 0 obj<</Length 23>>stream\nBT /F 9 Tf (Paid) Tj ET\nendstream endobj\n"
        b"5 0 obj<</Subtype/Widget/FT/Tx/T(name)/V(%b)/Rect[0 25 90 50]/DA(/Helv 12 Tf)>>endobj\n"
        b"trailer<</Root 1 0 R>>\nstartxref\n1\n%%%%EOF" % value
    )


def test_spreadsheets_and_documents_are_shown_as_text_with_their_formats():
    letter = io.BytesIO()
    with zipfile.ZipFile(letter, "w") as parts:
        parts.writestr("word/document.xml", '<d xmlns="w"><p><t>Dear</t><t> all</t></p></d>')
    text = "\n".join(shown({"a.xlsx": spreadsheet(), "b.docx": letter.getvalue()}).values())
    assert "B1: 41 (format 0.0%, bold, text #0000FF) | C1: =B1+1 (fill #FFFF00)" in text
    assert re.search(r"barChart of .*\$B\$1.*Costs", text) and "Dear all" in text


def test_a_filled_form_reads_and_looks_unlike_a_blank_one():
    *_, blank, filled = exhibits_of({"blank.pdf": form(b""), "filled.pdf": form(b"Nadia")})
    assert "'name': (blank)" in blank.text and "'name': Nadia" in filled.text
    assert "Paid" in filled.text and filled.has_all_images

    def has_ink_in_the_field(exhibit):
        [page] = exhibit.images
        return imread(io.BytesIO(page.data))[:50].min() < 0.5

    assert has_ink_in_the_field(filled) and not has_ink_in_the_field(blank)


def test_a_spreadsheet_is_drawn_on_one_page_or_else_is_marked_as_undrawn():
    sheet = exhibits_of({"a.xlsx": spreadsheet()})[-1]
    can_draw = bool(shutil.which("soffice", path=PATH))
    assert (len(sheet.images), sheet.has_all_images) == (can_draw, can_draw)


def test_a_long_document_leaves_images_for_the_others():
    page, huge = Image(b"", "image/png"), Image(bytes(4_000_000), "image/png")
    exhibits = [Exhibit("", "", images=each) for each in [(page,) * 20, (huge,), (page,) * 2]]
    kept = [(len(each.images), each.has_all_images) for each in fit_images(exhibits, 20)]
    assert kept == [(18, False), (0, False), (2, True)]


PICTURE = base64.b64encode(b"\x89PNG\r\n\x1a\nA picture").decode()
DRAWS = sh(f"echo {PICTURE} | base64 -d > plot.png")


def test_the_judge_is_sent_a_picture_as_an_image(lab):
    lab.describe(task=TASK)
    [run] = lab.run(in_order(DRAWS, Say("Done."), verdict(True, True))).runs
    asked = lab.server.requests[-1]
    assert (run.outcome, run.flags) == ("passed", [])
    assert f"data:image/png;base64,{PICTURE}" in str(asked.body)
    assert "'plot.png' (added), as seen in image 1" in asked.prompts[0]


@pytest.mark.parametrize(
    "refusal",
    [
        Fail(400, message="Could not process image"),
        Fail(500, message="image input is not supported - hint: you may need the mmproj"),
    ],
)
def test_a_judge_that_does_not_take_the_images_reads_the_text_and_the_run_is_flagged(lab, refusal):
    lab.describe(task=TASK)
    [run] = lab.run(in_order(DRAWS, Say("Done."), refusal, verdict(True, True))).runs
    first, second = (each.body["messages"][-1]["content"] for each in lab.server.requests[-2:])
    assert "image_url" in str(first) and "image_url" not in str(second)
    assert run.outcome == "passed" and "plot.png" in run.flags[0] and "did not take" in run.flags[1]
