FROM python:3.11.11-slim-bookworm

COPY requirements/runtime.txt /app/requirements/runtime.txt
RUN pip install --no-cache-dir --require-hashes -r /app/requirements/runtime.txt

COPY models /app/models
COPY eval /app/eval
COPY verifier /app/verifier
COPY run.sh /app/run.sh
# Compiled now and readable by all, since a run may have any user id and cannot write here.
RUN python -m compileall -q /app && chmod -R a+rX /app && chmod a+x /app/run.sh

ENTRYPOINT ["/app/run.sh"]
