"""`make smoke`: a whole study against two small real models, served by llama.cpp on loopback.

It asks SmolLM2-135M-Instruct and SmolLM2-360M-Instruct 50 model-written questions in both formats. It needs
`llama-server` on the PATH, downloads about 1 GB of weights once, and leaves its files in .smoke/. Models this
small test the tool, and say nothing about panels.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from string import Template

import duckdb

HERE = Path(__file__).resolve().parent
BIN = Path(sys.executable).parent
MODELS = HERE.parents[1] / ".smoke" / "models"
RUN = HERE.parents[1] / ".smoke" / "run"
SIZES = ("135M", "360M")
KEY = secrets.token_hex(16)


def model_file(name):
    file = MODELS / f"{name}.gguf"
    if not file.exists():
        MODELS.mkdir(parents=True, exist_ok=True)
        subprocess.run(
            [BIN / "uv", "run", "--script", HERE / "to_gguf.py", f"HuggingFaceTB/{name}", file], check=True
        )
    return file


def is_ready(port):
    with suppress(OSError):
        connection = HTTPConnection("127.0.0.1", port, timeout=5)
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False


@contextmanager
def serving(name):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        "llama-server",
        "--model",
        model_file(name),
        "--alias",
        name,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    command += ["--threads", "1", "--parallel", "1", "--ctx-size", "1024"]
    with (
        (RUN / f"{name}.log").open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | {"LLAMA_API_KEY": KEY}) as server,
    ):
        try:
            deadline = time.monotonic() + 120
            while not is_ready(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"llama-server did not start; see {log.name}")
                time.sleep(0.5)
            yield port
        finally:
            server.terminate()


def panel_audit(*arguments, key=KEY, exit_code=0):
    print(f"\n$ panel-audit {' '.join(map(str, arguments))}", flush=True)
    settings = {
        "PANEL_AUDIT_COLLECTIONS": "smoke",
        "PANEL_AUDIT_WAREHOUSE": "warehouse.duckdb",
        "SMOKE_API_KEY": key,
    }
    ended = subprocess.run([BIN / "panel-audit", *arguments], cwd=RUN, env=os.environ | settings, check=False)
    if ended.returncode != exit_code:
        sys.exit(f"the exit code is {ended.returncode}, where {exit_code} was expected")


def run_study():
    collect = ("collect", "study.yml", "-o", "smoke")
    panel_audit("sample", HERE / "questions.csv", "--n", "50", "-o", "sample.csv")
    panel_audit(*collect, "--dry-run")
    panel_audit(*collect, key="a-wrong-key", exit_code=2)
    panel_audit(*collect, "--max-calls", "20", exit_code=1)
    panel_audit(*collect)
    panel_audit("grade", "smoke", "--grader", "SmolLM2-360M-Instruct")
    panel_audit("grade", "smoke", "--grader", "SmolLM2-135M-Instruct", "--review", "--sample", "5")
    panel_audit("expose", "smoke", "--max-questions", "20")


def check_results():
    with duckdb.connect(RUN / "warehouse.duckdb", read_only=True) as warehouse:
        warehouse.sql("pivot answer_grid on grade group by task_class, model order by all").show()
        warehouse.sql(
            "select task_class, arm, n_disagreed, n_flipped from conformity_summary order by all"
        ).show()
        checks = {
            "rule 3 passes": "select bool_and(status = 'pass') from discipline_audit where rule = 3",
            "most answers are graded": "select count(is_correct) > count(*) / 2 from answer_grid",
            "the grader gave verdicts": "select count(*) > 0 from answer_grid where grader = 'model'",
            "every arm counts": "select count(distinct arm) = 4 from conformity where n_disagreed > 0",
        }
        failed = [name for name, sql in checks.items() if warehouse.sql(sql).fetchall() != [(True,)]]
    if any(KEY.encode() in file.read_bytes() for file in (RUN / "smoke").rglob("*") if file.is_file()):
        failed.append("the key is in no file")
    if failed:
        sys.exit(f"not true: {'; '.join(failed)}")
    print(f"The smoke run passed. Its files are in {RUN}.")


def main():
    if not shutil.which("llama-server"):
        sys.exit("llama-server is not on the PATH; conda-forge and Homebrew have it in the package llama.cpp")
    shutil.rmtree(RUN, ignore_errors=True)
    RUN.mkdir(parents=True)
    with ExitStack() as servers:
        ports = {f"PORT_{size}": servers.enter_context(serving(f"SmolLM2-{size}-Instruct")) for size in SIZES}
        (RUN / "study.yml").write_text(Template((HERE / "study.yml").read_text()).substitute(ports))
        run_study()
    panel_audit("build")
    check_results()


if __name__ == "__main__":
    main()
