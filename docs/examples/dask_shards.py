"""Score Parquet shards on a Dask cluster: `python docs/examples/dask_shards.py SHARD... [--scheduler ADDRESS]`."""

import argparse

from dask.distributed import Client, LocalCluster

import arabicwer


def score_shard(path: str, policy: arabicwer.Policy) -> arabicwer.Score:
    pairs = arabicwer.read_pairs(path)
    return arabicwer.score(pairs.references, pairs.hypotheses, policy).without_texts()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shards", nargs="+", help="paths that every worker can read")
    parser.add_argument("--policy", required=True)
    parser.add_argument("--scheduler", help="by default, a cluster on this machine")
    arguments = parser.parse_args()

    # The policy travels whole, so the workers need neither its file nor its lexicons.
    policy = arabicwer.load_policy(arguments.policy)
    cluster = arguments.scheduler or LocalCluster(host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with Client(cluster) as client:
        total = sum(client.gather(client.map(score_shard, arguments.shards, policy=policy, pure=False)))
    print(repr(total))


if __name__ == "__main__":
    main()
