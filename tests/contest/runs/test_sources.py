"""A source reaches the grader and the screens as its author saved it."""


def test_a_short_gbk_comment_is_shown(table, tmp_path):
    text = "import sys\nn = int(sys.stdin.readline())  #读入\nprint(2 * n)\n"
    (source := tmp_path / "a.py").write_bytes(text.encode("gbk"))
    run = table.t1.submit("A", source)
    assert table.t1.submission(run).source == table.admin.evidence(run).source == text


def test_a_delphi_project_keeps_its_ending(table, tmp_path):
    table.admin.configure(languages=["pascal"])
    (source := tmp_path / "Team One.DPR").write_text("begin end.")
    assert table.ticket(table.t1.submit("A", source)).job.filename == "source.dpr"
