from tests.import_contracts import NoCircles, PublicModules


def faults(contract, imports):
    return list(contract("", {}, {}).faults(imports))


def test_only_listed_modules_cross_from_one_package_to_another(monkeypatch, pytestconfig):
    monkeypatch.chdir(pytestconfig.rootpath)
    modules = {
        "mojlib.grading.job",
        "mojlib.grading.languages.definitions",
        "mojlib.grading.languages.sources",
    }
    [fault] = faults(PublicModules, {"mojlib.batch.plan": modules, "mojlib.grading.build": modules})
    assert fault.startswith("mojlib.batch.plan -> mojlib.grading.languages.sources:")


def test_a_circle_of_any_length_is_named():
    assert faults(NoCircles, {"a": {"b", "c"}, "b": {"c"}}) == []
    assert faults(NoCircles, {"a": {"b"}, "b": {"c"}, "c": {"a"}}) == ["a -> b -> c -> a"]
