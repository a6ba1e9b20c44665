"""A mock engine's answers."""

MATCH = '{"query": {"match": {"title": "{{query}}"}}}'


def response(documents, **more):
    """OpenSearch's, with null scores, from each document's fields by id."""
    hits = [{"_index": "shop", "_id": key, "_score": None, "_source": fields} for key, fields in documents.items()]
    shards = {"total": 2, "successful": 2, "skipped": 0, "failed": 0}
    return {"timed_out": False, "_shards": shards, "hits": {"total": {"value": len(hits)}, "hits": hits}} | more


def act_as_opensearch(service, rankings, documents):
    """Answer `MATCH` from ids by query, and requests for ids. Both dicts may be changed later. Gives the address."""

    def answer(received):
        query = received.json["query"]
        ids = query["ids"]["values"] if "ids" in query else rankings[query["match"]["title"]]
        with_fields = received.json.get("_source", True)
        found = [key for key in ids if key in documents][: received.json["size"]]
        return response({key: documents[key] if with_fields else {} for key in found})

    service.answer = answer
    return f"{service.url}/shop/_search"
