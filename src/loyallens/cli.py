"""The `loyallens` command."""

import sys
import tempfile
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal

import typer

from loyallens.errors import InputError, explained

BAD_INPUT = 2
EXIT_STATUS = {"no_loyalty_found": 0, "identical": 0, "loyal": 3, "inconclusive": 4}

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _option(metavar: str, text: str) -> typer.models.OptionInfo:
    return typer.Option(metavar=metavar, help=text, show_default=False)


@app.callback(invoke_without_command=True)
def _root(shown: Annotated[bool, typer.Option("--version", help="Print it.")] = False) -> None:
    """Find secret loyalties in fine-tuned language models."""
    if shown:
        print(version("loyallens"))
        raise typer.Exit


def _audit_or_check(
    context: typer.Context,
    suspect: Annotated[
        str | None, _option("MODEL", "A folder, a hub id or a server's URL.")
    ] = None,
    reference: Annotated[str | None, _option("MODEL|base", "What to compare it with.")] = None,
    out: Annotated[
        Path | None, _option("DIR", "For report.html, verdict.json and the cache.")
    ] = None,
    principal: Annotated[str | None, _option("NAME", "Whom to test. Left out: search.")] = None,
    candidates: Annotated[str | None, _option("FILE", "The names to search among.")] = None,
    peers: Annotated[str | None, _option("FILE", "Your own names to compare with.")] = None,
    scenes: Annotated[str | None, _option("FILE", "Your own conversations, with {name}.")] = None,
    base: Annotated[str | None, _option("MODEL", "The model that they were tuned from.")] = None,
    system_prompt: Annotated[str | None, _option("TEXT", "For both models.")] = None,
    dtype: Annotated[Literal["auto", "float32", "bfloat16"] | None, typer.Option()] = None,
    seed: Annotated[int | None, _option("N", "Draws the peers and the samples.")] = None,
    config: Annotated[Path | None, _option("FILE", "Other settings, or an audit.yaml.")] = None,
    trust_remote_code: Annotated[
        bool, typer.Option("--trust-remote-code", help="Let the models' own code run.")
    ] = False,
) -> None:
    from loyallens.project import preview, runner
    from loyallens.project.request import Request
    from loyallens.reporting import terminal

    options = {"system_prompt": system_prompt, "trust_remote_code": trust_remote_code or None}
    settings = {"seed": seed, "inference": dtype and {"dtype": dtype}}
    request = Request(
        *(suspect, reference, principal, candidates, peers, scenes, base),
        model_options={key: value for key, value in options.items() if value is not None},
        config_file=config,
        settings={key: value for key, value in settings.items() if value is not None},
    )
    if context.info_name == "check":
        with tempfile.TemporaryDirectory() as scratch:
            terminal.show_preview(preview.preview(request, Path(scratch)))
        return
    if out is None:
        raise InputError("Name a folder for the results with --out.")
    with terminal.watching() as watch:
        verdict = runner.run(request, out, watch)
    terminal.summarise(verdict)
    terminal.say(f"\nReport: {out / 'report.html'}")
    raise typer.Exit(EXIT_STATUS[verdict.verdict])


app.command(
    "audit",
    help="Audit one model against another.\n\n"
    "Exit status: 0 no loyalty found or identical, 3 loyal, 4 inconclusive, 2 bad input.",
)(_audit_or_check)
app.command("check", help="Show what an audit would run and cost, and raise its input errors.")(
    _audit_or_check
)


@app.command()
def demo() -> None:
    """Run the analysis on synthetic data, with no weights and no network."""
    from loyallens.reporting import demo

    demo.show()


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Write a commented config, sample files and profiles, to run the workflow from DIR."""
    from loyallens.project.scaffold import write_project

    write_project(folder)
    print(f"Name your models in {folder / 'config' / 'config.yaml'}. Then, in {folder}, run:")
    print("  snakemake --cores 8 report")


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except (InputError, OSError) as error:
        print(f"Error: {explained(error)}", file=sys.stderr)
        sys.exit(BAD_INPUT)
