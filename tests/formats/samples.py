"""One small clean file in each text format, and what it holds."""

from assessor.model import Document, Topic

RUN = {"1": [("d1", 2.5), ("d2", 1.0)], "2": [("é3", 0.5)]}
POSITIONS = {"1": [("d1", -1.0), ("d2", -2.0)], "2": [("é3", -1.0)]}
QRELS = {"1": {"d1": 2, "d2": 0}, "2": {"é3": 1}}
POOL = [("1", "d1"), ("2", "é3")]
TOPICS = [Topic("1", "café prices"), Topic("2", "tea")]
DOCUMENTS = [Document("d1", "", "café prices"), Document("d2", "", "tea")]
GROUPS = {"a1": "é", "b1": "B"}

SAMPLES = {
    "runs-trec": ("1 Q0 d1 1 2.5 t\n1 Q0 d2 2 1 t\n2 Q0 é3 1 .5 t\n", RUN),
    "runs-headed": ("qid Q0 docno rank score tag\n1 Q0 d1 1 2.5 t\n1 Q0 d2 2 1 t\n2 Q0 é3 1 .5 t\n", RUN),
    "runs-msmarco": ("1\td1\t1\n1\td2\t2\n2\té3\t1\n", POSITIONS),
    "runs-ntcir": ("<SYSDESC>BM25, by query</SYSDESC>\n1 0 d1 1 2.5 t\n1 0 d2 2 1 t\n2 0 é3 1 .5 t\n", RUN),
    "runs-colbert": ("1\td1\t1\t2.5\n1\td2\t2\t1\n2\té3\t1\t0.5\n", RUN),
    "runs-json": ('{"1": {"d1": 2.5,\n"d2": 1},\n"2": {"é3": 0.5}}\n', RUN),
    "runs-lists": ('{"1": ["d1", "d2"],\n"2": ["é3"]}\n', POSITIONS),
    "runs-pyterrier": (",qid,docid,docno,rank,score,query\n0,1,7,d1,0,2.5,a\n1,1,8,d2,1,1,a\n2,2,9,é3,0,.5,b\n", RUN),
    "runs-ir_measures": ("query_id,doc_id,score\n1,d1,2.5\n1,d2,1\n2,é3,0.5\n", RUN),
    "runs-semicolons": ("My results\n\nTopic;Document;SCORE\n1;d1;2,5\n1;d2;1\n2;é3;0,5\n;;\n", RUN),
    "runs-positions": ("qid,docid,position\n1,d2,2\n1,d1,1\n2,é3,1\n", POSITIONS),
    "qrels-trec": ("1 0 d1 2\n1 0 d2 0\n2 0 é3 1\n", QRELS),
    "qrels-titled": ("Round 1 grades\ntopic iter docno rel\n1 0 d1 2\n1 0 d2 0\n2 0 é3 1\n", QRELS),
    "qrels-beir": ("query-id\tcorpus-id\tscore\n1\td1\t2\n1\td2\t0\n2\té3\t1\n", QRELS),
    "qrels-ntcir": ("1 d1 L2\n1 d2 L0\n2 é3 L1\n", QRELS),
    "qrels-sampled": ("1 0 d1 1 2\n1 0 d2 2 0\n2 0 é3 1 1\n", QRELS),
    "qrels-ranklib": ("# qid:1: tea\n2 qid:1 # d1 tea\n0 qid:1 1:0.5 #docid = d2 inc = 1\n1 qid:2 #é3\n", QRELS),
    "qrels-json": ('{"1": {"d1": 2, "d2": 0},\n"2": {"é3": 1}}\n', QRELS),
    "qrels-spreadsheet": ("sep=;\nQuery ID;Doc ID;Relevance\n1;d1;2.0\n1;d2;0.0\n2;é3;1.0\n", QRELS),
    "pool-trec": ("1 d1\n2 é3\n", POOL),
    "pool-ungraded": ("1 0 d1\n2 0 é3\n", POOL),
    "pool-csv": ("topic,document\n1,d1\n2,é3\n", POOL),
    "groups-spaces": ("a1 é\nb1 B\n", GROUPS),
    "groups-lists": ('{"é": ["a1"],\n"B": ["b1"]}\n', GROUPS),
    "groups-csv": ("a1,é\nb1,B\n", GROUPS),
    "groups-headed": ("Team\tRun\né\ta1\nB\tb1\n", GROUPS),
    "topics-trec": ("<top>\n<num> Number: 001\n<title> café\nprices\n<top>\n<num>2</num><title>tea</title>\n", TOPICS),
    "topics-xml": ('<a>\n<q id="1"><query>café prices</query></q>\n<q id="2"><query>tea</query></q></a>\n', TOPICS),
    "topics-bare": ('<topics><topic number="1">café prices</topic>\n<topic number="2">tea</topic></topics>\n', TOPICS),
    "topics-tsv": ("1\tcafé prices\n2\ttea\n", TOPICS),
    "topics-csv": ('Queries, spring\n\nQID,Query\n1,"café prices"\n2,tea\n', TOPICS),
    "topics-jsonl": ('{"_id": "1", "text": "café prices"}\n{"_id": 2, "text": "tea"}\n', TOPICS),
    "topics-keyed": ('{"1": "café prices",\n"2": "tea"}\n', TOPICS),
    "topics-wrapped": (
        '{"v": 1, "queries": [{"id": 1, "query": "café prices"},\n{"id": 2, "query": "tea"}]}\n',
        TOPICS,
    ),
    "topics-smart": (".I 1\n.W\ncafé prices\n.I 2\n.W\ntea\n", TOPICS),
    "documents-trec": (
        "<DOC>\n<DOCNO> d1 </DOCNO>\n<TEXT>café prices</TEXT>\n</DOC>\n<DOC><DOCNO>d2</DOCNO>tea</DOC>\n",
        DOCUMENTS,
    ),
    "documents-tsv": ("d1\tcafé prices\nd2\ttea\n", DOCUMENTS),
    "documents-quoted": ('"id"\t"text"\n"d1"\t"café prices"\n"d2"\t"tea"\n', DOCUMENTS),
    "documents-csv": ("ID,Text\nd1,café prices\nd2,tea\n", DOCUMENTS),
    "documents-jsonl": ('{"id": "d1", "contents": "café prices"}\n{"id": "d2", "text": "tea"}\n', DOCUMENTS),
    "documents-json": ('[{"docid": "d1", "body": "café prices"},\n{"docid": "d2", "body": "tea"}]\n', DOCUMENTS),
    "documents-smart": (".I d1\n.W\ncafé prices\n.I d2\n.W\ntea\n", DOCUMENTS),
}
KINDS = ("topics", "documents", "runs", "qrels", "pool", "groups")
