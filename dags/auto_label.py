"""### Have your language model label

Sends sentences with the codebook to the endpoint that `FRUS_LLM_URL` and `FRUS_LLM_MODEL` name: a random draw, and then
rounds of the least sure. `refresh_models` follows by itself.

**Nothing is sent while `send_to` is empty.** The task's log then says how much text would go where. The key is read
from `FRUS_LLM_KEY`, and never belongs in this form. Earlier answers count towards the limit, so a second run or try
only finishes the first.
"""

from datetime import timedelta
from typing import Any

from airflow.sdk import Param, task

from frus_threats.orchestration.tasks import NEW_LABELS, frus_dag, log, run_and_log


@task(doc_md="Say what goes where, and then send it.", outlets=[NEW_LABELS], execution_timeout=timedelta(hours=48))
def ask_language_model(params: Any = None) -> None:
    from frus_threats.llm.loop import label_if_confirmed
    from frus_threats.llm.plan import Request

    run_and_log(
        "ask_language_model",
        lambda store: label_if_confirmed(
            store, Request(params["construct"], params["limit"], params["collection"]), params["send_to"], log.info
        ),
    )


with frus_dag(
    "auto_label",
    "Has your own language model label a construct.",
    __doc__,
    schedule=None,
    params={
        "construct": Param("threat", type="string"),
        "limit": Param(100, type="integer", minimum=1, description="The most sentences, earlier runs' included."),
        "collection": Param(None, type=["string", "null"], description="Empty means all."),
        "send_to": Param(None, type=["string", "null"], description="The endpoint's address, to confirm it."),
    },
):
    ask_language_model()
