"""The escapes are those in Lucene's, OpenSearch's and Solr's manuals. test_opensearch.py tries some on an engine."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from assessor.errors import AssessorError
from assessor.formats.hits import at
from assessor.services.engine import Engine
from assessor.services.templates import Template

OPENSEARCH, SOLR, OTHER = "http://h/shop/_search", "http://h/solr/shop/select", "http://h/api"
MATCH = '{"query": {"match": {"title": "{{query}}"}}}'


def sent(address, template, query="tv", **options):
    request = Template(Engine(address, template, **options)).request(query)
    return {name: value for name, (value,) in parse_qs(urlsplit(request.url).query).items()}, request.body


@pytest.mark.parametrize("mark", ['"{{query}}"', "{{ query }}", '"#$query##"', '"%SearchText%"'])
def test_a_query_is_one_json_string(mark):
    query = '17" \\n tv", "size": 1} {{depth}} {{key}} \\1 é\n'
    _, body = sent(OPENSEARCH, '\ufeff{"query": {"match": {"title": MARK}}}'.replace("MARK", mark), query)
    assert body == {"query": {"match": {"title": query}}, "size": 100}


def test_a_query_is_one_parameter_or_one_step_of_a_path():
    query = "a&b=c #1 + 50%/é"
    assert sent(f"{OTHER}?q={{{{query}}}}&n={{{{depth}}}}", "lang=en\n", query, depth=7) == (
        {"q": query, "n": "7", "lang": "en"},
        None,
    )
    assert Template(Engine(OTHER + "/{{query}}")).request("../a?b").url == "http://h/api/%2E%2E%2Fa%3Fb"


@pytest.mark.parametrize(
    ("path", "query", "expected"),
    [
        ("query.query_string.query", "a/b (c AND d", r"a\/b \(c \AND d"),
        ("query.query_string.query", 'ORANGE >5 \\ x:"y', r"ORANGE  5 \\ x\:\"y"),
        ("query.simple_query_string.query", "-a | b* c/d", r"\-a \| b\* c/d"),
        ("query.multi_match.query", "a/b (c AND", "a/b (c AND"),
        ("query.wildcard.title.value", "a*b?", r"a\*b\?"),
        ("query.regexp.title", "a.b+", r"a\.b\+"),
    ],
)
def test_opensearchs_syntax_stays_text(path, query, expected):
    template = "{{query}}"
    for name in reversed(path.split(".")):
        template = {name: template}
    assert at(sent(OPENSEARCH, json.dumps(template), query)[1], path) == expected


@pytest.mark.parametrize(
    ("template", "place", "expected"),
    [
        ("q={{query}}", "q", r"\-a\/b \AND it's $\{x\}"),
        ("q=title:({{query}})&defType=edismax", "q", r"title:(\-a\/b \AND it's $\{x\})"),
        ("q={{query}}\ndefType=dismax", "q", "a/b and it's $ {x}"),
        ("q={!field f=title}{{query}}", "q", "{!field f=title}-a/b AND it's $ {x}"),
        ("q={!edismax v='{{query}}'}", "q", r"{!edismax v='\\-a\\/b \\AND it\'s $\\{x\\}'}"),
        ("q={!term f=sku v=$qq}&qq={{query}}", "qq", "-a/b AND it's $ {x}"),
        ('{"query": {"edismax": {"query": "{{query}}"}}}', "query.edismax.query", r"\-a\/b \AND it's $\{x\}"),
        ('{"query": {"field": {"query": "{{query}}"}}}', "query.field.query", "-a/b AND it's $ {x}"),
        ('{"q": "{{query}}", "defType": "dismax"}', "params.q", "a/b and it's $ {x}"),
    ],
)
def test_solrs_syntax_stays_text(template, place, expected):
    parameters, body = sent(SOLR, template, "-a/b AND it's ${x}")
    assert at(body or parameters, place) == expected


def test_the_depth_replaces_every_size_and_failures_cannot_be_filtered_out():
    template = '{"size": 3, "query": {"knn": {"k": {{depth}}, "text": "{{query}}"}}}'
    assert sent(f"{OPENSEARCH}?size=2&filter_path=hits&routing=a", template, depth=30) == (
        {"routing": "a"},
        {"size": 30, "query": {"knn": {"k": 30, "text": "tv"}}},
    )
    assert sent(OPENSEARCH + "?q={{query}}", "", "a:b", depth=30) == ({"q": r"a\:b", "size": "30"}, None)
    solr = {"rows": "30", "wt": "json", "omitHeader": "false"}
    assert sent(SOLR, "q={{query}}&rows=3&wt=xml&omitHeader=true", depth=30) == ({"q": "tv", **solr}, None)
    assert sent(SOLR, '{"query": "{{query}}", "limit": 3, "params": {"rows": 4}}', depth=30) == (
        solr,
        {"query": "tv", "limit": 30, "params": {}},
    )


def test_without_a_depth_the_templates_own_size_applies():
    assert Template(Engine(SOLR, "q={{query}}&rows=12")).depth == 12


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ('{"query": {"match_all": {}}}', "has no {{query}}"),
        ('{"query": "{{querry}}"}', "{{querry}} stands for nothing"),
        ('{\n"query": "{{query}}"\n"size": 3}', "line 3: This is not valid JSON"),
        ("GET /shop/_search\n" + MATCH, "line 1: This is neither JSON nor a parameter"),
        ('{"from": 10, "query": "{{query}}"}', "skips the first 10 hits"),
        ('{"query": {"script": {"source": "x == \'{{query}}\'"}}}', "in a script's code"),
        ('{"q": "{{query}}", "auth": {"api_key": "s3cret"}}', '"api_key" holds a secret'),
        ("q={{query}}&token=s3cret", '"token" holds a secret'),
    ],
)
def test_a_template_that_would_mislead_is_refused(template, message):
    with pytest.raises(AssessorError) as raised:
        Template(Engine(OPENSEARCH, template))
    assert message in str(raised.value)
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize(
    ("address", "headers"),
    [("http://me:s3cret@h/_search", {"Authorization": "Basic bWU6czNjcmV0"}), ("http://h/_search?key=s3cret", {})],
)
def test_a_secret_in_the_address_is_used_and_not_kept(address, headers):
    engine = Engine(address, MATCH)
    template = Template(engine)
    assert template.login.headers() == headers
    assert ("key=s3cret" in template.request("tv").url) == (not headers)
    assert "s3cret" not in repr(engine) + json.dumps(engine.settings())
    assert Engine.from_settings(engine.settings()) == engine


def test_a_query_cannot_end_the_quotes_of_another_services_statement():
    graphql = json.dumps({"query": '{ search(in: "shop", q: "{{query}}") { id } }', "echo": "{{query}}"})
    _, body = sent(OTHER, graphql, '17" tv \\')
    assert body == {"query": r'{ search(in: "shop", q: "17\" tv \\") { id } }', "echo": '17" tv \\'}
    sql = "sql=SELECT id FROM shop WHERE title = '{{query}}'"
    assert sent(OTHER, sql, "tv")[0]["sql"].endswith("= 'tv'")
    with pytest.raises(AssessorError, match="between single quotes"):
        sent(OTHER, sql, "men's shoes")


@pytest.mark.parametrize("name", ["Authorization", "auth", "secret_key", "db.password", "pwd"])
def test_a_secret_under_a_less_usual_name_is_not_kept_either(name):
    with pytest.raises(AssessorError, match="holds a secret"):
        sent(OTHER, json.dumps({"q": "{{query}}", name: "Bearer s3cret"}))
    assert "s3cret" not in str(Engine(f"{OTHER}?{name}=s3cret").settings())
    template = Template(Engine(OTHER, json.dumps({"q": "{{query}}", name: "Bearer {{key}}"}), secret='s3"cret'))
    assert json.loads(template.login.hide(json.dumps(template.request("tv").body)))[name] == "Bearer ***"


def test_a_parameter_called_key_may_hold_the_query():
    assert sent(OTHER, "key={{query}}")[0] == sent(OTHER + "?key={{query}}", "")[0] == {"key": "tv"}
