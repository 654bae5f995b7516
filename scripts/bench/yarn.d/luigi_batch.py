"""Runs the jobs given as JSON on standard input with Luigi. The argument is the number of workers."""

import json
import subprocess
import sys
import tempfile

import luigi

jobs = {job["name"]: job for job in json.load(sys.stdin)}


class Job(luigi.Task):
    name = luigi.Parameter()
    markers = luigi.Parameter()

    def requires(self):
        return [Job(name, self.markers) for name in jobs[self.name]["after"]]

    # A local marker spares Luigi a JVM start for each completeness check on HDFS.
    def output(self):
        return luigi.LocalTarget(f"{self.markers}/{self.name}")

    def run(self):
        subprocess.run(jobs[self.name]["command"], check=True)
        self.output().open("w").close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as markers:
        tasks = [Job(name, markers) for name in jobs]
        succeeded = luigi.build(tasks, workers=int(sys.argv[1]), local_scheduler=True)
    sys.exit(0 if succeeded else 1)
