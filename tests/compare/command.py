"""`ribtide compare`, from its flags to the files that it writes."""

import json
import sys

import numpy
from PIL import Image
from shot import SCENE, SHADER, Studio, expect, run_tests

TINTS = "flat.tint=[1,0,0],#00ff00"


def color_of(studio: Studio, name: str) -> object:
    return Image.open(studio.folder / "look" / name).getpixel((50, 25))


def column(studio: Studio, name: str) -> list[str]:
    return [row[name] for row in studio.rows()]


def every_combination_is_rendered_and_measured(studio: Studio) -> None:
    studio.compare("-f", "1", "--vary", TINTS, "--vary", "flat.gain=1..0.2/2")
    colors = [(255, 0, 0), (51, 0, 0), (0, 255, 0), (0, 51, 0)]
    expect([color_of(studio, f"variant-{n}/0001.png") for n in (1, 2, 3, 4)], colors)
    expect(column(studio, "flat.gain"), ["1", "0.2", "1", "0.2"])
    expect(column(studio, "difference_max"), ["0", "0.8", "1", "1"])
    for row in studio.rows():
        assert float(row["seconds"]) > 0 and float(row["shader_seconds"]) > 0 and int(row["micropolygons"]) >= 2048

    # One channel of four differs by 0.8, in three quarters of the picture.
    second = studio.rows()[1]
    assert abs(float(second["difference_rms"]) - 0.8 * (3 / 16) ** 0.5) < 0.01
    diff = studio.run("ribtide", "diff", "--json", "look/variant-1/0001.tif", "look/variant-2/0001.tif", status=1)
    assert abs(float(second["difference_flip"]) - json.loads(diff.stdout)["flip"]) < 1e-5

    sheet = numpy.asarray(Image.open(studio.folder / "look/sheet.png"))
    places = [numpy.argwhere((sheet == color).all(axis=2)) for color in colors]
    corners = [tuple(place.max(axis=0)) for place in places]
    assert corners == sorted(corners) and corners[0][0] == corners[1][0] and corners[0][1] == corners[2][1]
    for bottom, right in corners:
        assert (sheet[bottom + 1 : bottom + 35, right - 319 : right] > 200).sum() > 300, "a label is missing"


def each_command_gives_its_variant(studio: Studio) -> None:
    studio.write("it's $mine.c", SHADER.replace("* gain", "* gain * 0.5f"))
    flags = ["--frames=2", "--size", "32x16", "-t", "1", "--stats", "--set", "flat.tint=1", "--set", "flat.gain=0.4"]
    studio.compare(*flags, "--vary", TINTS, "--vary", "flat=flat,./it's $mine.c")
    for row in studio.rows():
        studio.run("sh", "-c", row["command"] + " -o again.tif")
        studio.run("ribtide", "diff", "again.tif", f"look/variant-{row['variant']}/0002.tif")
    expect(len(set(column(studio, "difference_flip"))), 4)


def a_failure_is_shown_and_the_rest_go_on(studio: Studio) -> None:
    flags = ["-f", "1", "--vary", TINTS]
    studio.compare(*flags, "--vary", "flat=flat,flat,flat,flat")
    done = studio.compare(*flags, "--vary", "flat=broken,flat,absent", status=1)
    expect(column(studio, "status"), ["failed", "ok", "failed"] * 2)
    expect(column(studio, "difference_max"), ["", "0", "", "", "1", ""])
    for error in [*column(studio, "error")[::3], done.stderr]:
        assert "broken.c:7:" in error and "gian" in error, error
    expect(sorted(path.parent.name for path in studio.folder.glob("look/*/*.png")), ["variant-2", "variant-5"])

    studio.compare("-f", "1", "--vary", "flat=broken", "--keep-going", status=1)
    assert (studio.folder / "look/variant-1/0001.png").exists()
    studio.compare("-f", "1", "--vary", "flat=broken,absent", status=1)
    expect(column(studio, "status"), ["failed"] * 2)


def a_wrong_call_renders_nothing(studio: Studio) -> None:
    cases: list[tuple[list[str], str]] = [
        (["--vary", "flot.gain=1,2"], "it has flat"),
        (["--vary", "flot=flat,matte"], "it has flat"),
        (["--vary", "flat.gian=1,2"], "it has tint, gain, note"),
        (["--vary", "flat.gian=1,2", "--vary", "flat=flat,matte"], "it has Ka, Kd"),
        (["--vary", "flat.gain=1,2", "--set", "flat.tnt=1"], "it has tint, gain, note"),
        (["--vary", "flat.gain=1,0:1:5"], "a range as 0..1/5"),
        (["--vary", "flat.tint=1,0,0"], "in brackets"),
        (["--vary", "flat.gain=1,2", "-f", "9"], "no frame 9"),
        (["--vary", "flat.gain=1,2", "--variant", "3"], "from 1 to 2"),
        (["--vary", "flat.gain=1,2", "-"], "pipe"),
        ([], "say what to compare"),
    ]
    for flags, message in cases:
        errors = studio.compare(*flags, status=2).stderr
        assert message in errors, errors
    assert "gian" in studio.compare("--vary", "flat.gian=1", "--vary", "flat=flat,absent", status=1).stderr
    assert not (studio.folder / "look").exists()


def labels_stay_text_in_a_spreadsheet(studio: Studio) -> None:
    studio.compare("-f", "1", "--vary", 'flat.note==1+1,@A1,-2+3,1/2,say "é",-0.5')
    expect(column(studio, "flat.note"), ["'=1+1", "'@A1", "'-2+3", "'1/2", 'say "é"', "-0.5"])
    expect(column(studio, "label")[4], 'flat.note=say "é"')


def variants_render_apart_and_are_assembled(studio: Studio) -> None:
    flags = ["-f", "2-3", "--vary", "flat.gain=1,0.5,0"]
    studio.compare(*flags, "--variant", "3", "--threads", "1")
    studio.compare(*flags, "--variant", "1")
    studio.compare("-f", "2-3", "--vary", "flat.gain=1,7", "--variant", "2")
    assert not (studio.folder / "look/index.html").exists()
    studio.compare(*flags, "--assemble", status=1)
    expect(column(studio, "status"), ["ok", "failed", "ok"])

    times = column(studio, "seconds")
    studio.compare(*flags, "--skip-existing")
    expect(column(studio, "seconds")[::2], times[::2])
    expect(column(studio, "difference_max"), ["0", "0.2", "0.4"])


def any_kind_of_picture_is_shown(studio: Studio) -> None:
    still = SCENE.replace("Frames 4\n", "").replace('Surface "flat"', 'Surface "matte" LightSource "ambientlight" 1')
    for old, new, color in [
        ("255 0 255 0", "0 0 0 0", (102, 102, 102)),
        ('"file" "rgba"', '"file" "rgbaz"', (102, 102, 102)),
        ('"file" "rgba"', '"file" "a"', (255, 255, 255)),
    ]:
        studio.write("still.rib", "FrameBegin -3\n" + still.replace(old, new) + "FrameEnd\n")
        studio.compare("--vary", "matte.Ka=1,0.4", scene="still.rib")
        expect(color_of(studio, "variant-2/-003.png"), color)


def progress_spans_all_variants(studio: Studio) -> None:
    lines = studio.compare("--vary", TINTS, "--progress", "alfred").stdout.splitlines()
    percents = [int(line.split()[1][:-1]) for line in lines if line.startswith("ALF_PROGRESS")]
    assert percents == sorted(percents) and percents[-1] == 100 and 50 in percents, percents
    lines = studio.compare("--vary", TINTS, "--stats=json").stdout.splitlines()
    expect(sorted(json.loads(line)["frame"] for line in lines), [1, 1, 2, 2, 3, 3, 4, 4])


TESTS = [
    every_combination_is_rendered_and_measured,
    each_command_gives_its_variant,
    a_failure_is_shown_and_the_rest_go_on,
    a_wrong_call_renders_nothing,
    labels_stay_text_in_a_spreadsheet,
    variants_render_apart_and_are_assembled,
    any_kind_of_picture_is_shown,
    progress_spans_all_variants,
]

sys.exit(run_tests(TESTS))
