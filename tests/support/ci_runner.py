"""ci_runner.py github|gitlab FILE PACKAGE BUILD: runs a CI file's scripts as that service would.

With `scripts` in place of PACKAGE and BUILD, prints them, for a linter.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml


def github(action, package, build):
    temp = Path(f"{Path.cwd()}.temp")
    temp.mkdir(exist_ok=True)
    paths = temp / "paths"
    paths.write_text("")
    context = {f"inputs.{name}": spec.get("default") for name, spec in action["inputs"].items()}
    context |= {"inputs.package": package, "inputs.run": build, "runner.temp": str(temp)}
    for step in action["runs"]["steps"]:
        if "run" not in step:
            continue
        env = os.environ | {name: re.sub(r"\$\{\{ (\S+) \}\}", lambda word: context[word[1]], value)
                            for name, value in step["env"].items()}
        env |= {"RUNNER_TEMP": str(temp), "GITHUB_PATH": str(paths),
                "PATH": ":".join([*paths.read_text().split(), os.environ["PATH"]])}
        subprocess.run(["bash", "-e", "-o", "pipefail", "-c", step["run"]], env=env, check=True)


def gitlab(template, package, build):
    job = template[".mlwrap"]
    os.environ.update(CI_PROJECT_DIR=str(Path.cwd()), MLWRAP_PACKAGE=package)
    os.environ.update({name: os.path.expandvars(value) for name, value in job["variables"].items()})
    for scripts in ([*job["before_script"], build], job["after_script"]):
        subprocess.run(["sh", "-e", "-c", "\n".join(scripts)], check=True)


def main(service, file, *arguments):
    document = yaml.safe_load(Path(file).read_text())
    if arguments != ("scripts",):
        {"github": github, "gitlab": gitlab}[service](document, *arguments)
    elif service == "github":
        print("#!/bin/bash", *(step.get("run", "") for step in document["runs"]["steps"]), sep="\n")
    else:
        job = document[".mlwrap"]
        print("#!/bin/sh", *job["before_script"], *job["after_script"], sep="\n")


main(*sys.argv[1:])
