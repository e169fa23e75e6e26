import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from talktree.cli.main import main
from talktree.core.errors import InputError
from talktree.core.exchange import Speech, Transcript
from talktree.models.score.evaluation import cell_mean_errors, leave_one_out
from talktree.models.score.folder import Card
from talktree.models.score.paper import WINDOW, PaperModel, Utterance
from talktree.models.score.rounds import labelled_rounds
from talktree.models.score.scorer import Scorer
from talktree.models.score.training import Trainer, errors, rmse, train
from tests.models.score.debates import AIR, MOTION, NOT_AIR, PRACTICE, SHOPS, question, speech


@pytest.fixture(scope="module")
def trainer():
    return Trainer(Card("shipped"), 20)


def short_debate(first, second):
    speeches = (Speech(side="gov", text=AIR, **first), Speech(side="opp", text=NOT_AIR, **second))
    return Transcript(motion=MOTION, speeches=speeches)


def test_fine_tuning_learns_a_clubs_scale(trainer, rounds, tmp_path):
    calm = [each._replace(labels={k: v / 4 for k, v in each.labels.items()}) for each in rounds]
    model, validation = train(trainer, calm, tmp_path)
    assert rmse(errors(model, validation)) < 0.8 * rmse(errors(trainer.shipped, validation))
    (answer,) = Scorer(tmp_path).answer([rounds[0].question])
    assert answer.points["O2"] == pytest.approx(model.predict(rounds[0])[-1], abs=0.001)


def test_no_fold_sees_its_test(trainer, rounds, monkeypatch):
    folds = []

    def watched(training, validation, *_):
        folds.append([[rounds.index(each) for each in part] for part in (training, validation)])
        return trainer.shipped

    monkeypatch.setattr(trainer, "trained", watched)
    (row,) = leave_one_out(trainer, rounds, 1)
    assert folds == [[[2], [1]], [[0], [2]], [[1], [0]], [[4], [3]]]
    assert (row.debates, row.cells) == (3, 33)
    assert row.zero == rmse([v for each in rounds[:3] for v in each.measured.values()])


def test_the_cell_mean_follows_the_speaking_order(rounds):
    assert cell_mean_errors(rounds[:2], rounds[2:3])[:2] == [(3 + 1) / 2 - 2, (2 - 1) / 2 - 0]


def test_unusable_labels_are_explained(flow):
    with pytest.raises(InputError, match="speech 2: the stance -30"):
        labelled_rounds([short_debate({}, {"score": -30})], {}, flow)
    with pytest.raises(InputError, match="No debate here has a scored speech"):
        labelled_rounds([short_debate({}, {})], {}, flow)


@pytest.mark.parametrize("labels", [{"points": {"G1": 4}}, {"score": 4}], ids=["cells", "overall"])
def test_the_papers_recipe_trains_and_scores(flow, tmp_path, labels):
    debate = short_debate(labels, labels)
    rounds = labelled_rounds([debate, replace(debate, id=2)], {}, flow)
    card = Card("paper")
    before = rmse(errors(PaperModel(card.base, True), rounds[:1]))
    model, _ = train(Trainer(card, 2, 1e-5), rounds, tmp_path)
    assert rmse(errors(model, rounds[:1])) < before - 0.5
    (answer,) = Scorer(tmp_path).answer([rounds[0].question])
    assert answer.score == pytest.approx(model.predict(rounds[0])[-1], abs=0.001)
    assert list(answer.points) == ["G1"]


def test_the_papers_windows_cover_a_long_speech():
    model = PaperModel(Card("paper").base, True)
    ((whole, _),) = model.windows(Utterance(SHOPS, ""))
    windows = model.windows(Utterance(" ".join([SHOPS] * 30), " ".join([AIR] * 30)))
    assert [token for said, _ in windows for token in said[1:-1]] == whole[1:-1] * 30
    assert {len(said) + len(earlier) for said, earlier in windows} == {WINDOW}


def test_the_commands(tmp_path):
    data, folder = tmp_path / "rounds.jsonl", tmp_path / "model"
    data.write_bytes(b"\n".join(PRACTICE.read_bytes().splitlines()[:7:3]))
    trained = CliRunner().invoke(main, ["train", "score", str(data), "--out", str(folder)])
    assert "RMSE on the validation cells (11)" in trained.output
    assert Scorer(folder).answer([question(speech("gov", AIR))])[0].score > 0
    table = CliRunner().invoke(main, ["evaluate", "score", str(data), "--epochs", "2"]).output
    assert table.splitlines()[-1].split()[:3] == ["Overall", "3", "(33)"]
