"""Runs sparkgc over a cluster's logs on Spark, and saves a JSON report of each application.

    spark-submit --files /path/to/sparkgc fleet_job.py LOG_ROOT OUT_DIR [SPARKGC_FLAG...]
    sparkgc fleet OUT_DIR

LOG_ROOT is a directory that every executor sees at the same path. Files whose paths name one
application are one task's work. The others, such as client-mode drivers' logs, are read first to
learn which application each belongs to. OUT_DIR is written by the driver.
"""
import collections
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile

from pyspark import SparkContext, SparkFiles

APP_ID = re.compile(r"application_\d{10,}_\d{4,}|app-\d{14}-\d{4,}|spark-[0-9a-f]{32}|local-\d{13}")
TASKS_PER_CORE = 4


def find_logs(root):
    """Returns the paths of each application, and for the rest the files of each directory."""
    named, loose = collections.defaultdict(list), collections.defaultdict(list)
    for folder, folders, files in os.walk(root):
        for name in sorted(folders + files):
            match = APP_ID.search(name)
            if match:
                named[match.group()].append(os.path.join(folder, name))
            elif name in files:
                loose[folder].append(os.path.join(folder, name))
        folders[:] = sorted(name for name in folders if not APP_ID.search(name))
    return named, loose


def analyze(paths, flags):
    """Returns sparkgc's report, or its message when there is none."""
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        program = shutil.copy(SparkFiles.get("sparkgc"), scratch)  # Spark's copy may not be executable.
        os.chmod(program, 0o700)
        done = subprocess.run([program, "analyze", "--format", "json", *flags, "--", *paths], capture_output=True, text=True)
    return (done.stdout, None) if done.returncode == 0 else (None, done.stderr.strip())


def owner(paths):
    """Returns the id of the one application that these files belong to, or None."""
    report, _ = analyze(paths, [])
    ids = [app["id"] for app in json.loads(report)["applications"]] if report else []
    return ids[0] if len(ids) == 1 else None


def save(path, text):
    with open(path + ".part", "w", encoding="utf-8") as part:
        part.write(text)
    os.replace(path + ".part", path)


def main():
    if len(sys.argv) < 3 or not os.path.isdir(sys.argv[1]):
        sys.exit(__doc__)
    root, out, flags = os.path.abspath(sys.argv[1]), sys.argv[2], sys.argv[3:]
    os.makedirs(out, exist_ok=True)
    context = SparkContext(appName="sparkgc fleet")

    def spread(items):
        return context.parallelize(items, max(1, min(len(items), TASKS_PER_CORE * context.defaultParallelism)))

    work, loose = find_logs(root)
    for number, (paths, app_id) in enumerate(spread(list(loose.values())).map(lambda paths: (paths, owner(paths))).collect()):
        work[app_id if app_id and APP_ID.fullmatch(app_id) else "other-%d" % number] += paths

    reports = spread(sorted(work.items())).mapValues(lambda paths: analyze(paths, flags)).cache()
    reports.count()  # Computes all partitions at once; they are then fetched one by one.
    for name, (report, message) in reports.toLocalIterator():
        if report is None:
            # A report without applications still lets fleet list what could not be read.
            damaged = not name.startswith("other-") or "cannot read" in message
            skipped = [{"file": work[name][0], "reason": message, "damaged": damaged}]
            report = json.dumps({"schema_version": 1, "applications": [], "inputs": {
                "files": 0, "skipped": skipped, "skipped_count": 1, "damaged_count": int(damaged)}})
        save(os.path.join(out, name + ".json"), report)
    context.stop()


if __name__ == "__main__":
    main()
