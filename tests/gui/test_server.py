import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget

from assessor import Campaign
from assessor.gui.preferences import preferences
from assessor.store.addresses import without_password


def log_in(user, server, url):
    def answer(dialog):
        user.type("Address", without_password(url))
        user.find("Password").setText(server.password)
        user.find("Connect").click()

    return answer


def test_a_campaign_is_created_on_a_server_and_reopened_with_no_password_kept(user, server, tmp_path):
    def create(dialog):
        user.find("Keep it on a PostgreSQL server, for a team that judges live").click()
        user.find("Create…").click()

    def mistype_then_log_in(dialog):
        assert user.find("Address").text() == without_password(url)
        user.type("Password", "s3cret but wrong")
        user.find("Connect").click()
        assert "password authentication failed" in user.text()
        assert "s3cret" not in user.text()
        user.find("Password").setText(server.password)
        user.find("Connect").click()

    url = server.new_database()
    user.on_dialog(create, log_in(user, server, url))
    user.click("Only documents")
    assert user.window.windowTitle() == f"{url.rpartition('/')[2]} – Assessor"
    user.window.show_start()
    preferences().sync()
    remembered = (tmp_path / "preferences" / "Assessor" / "Assessor.ini").read_text()
    assert "organizer@127.0.0.1" in remembered
    assert "s3cret" not in remembered

    user.wait_until(lambda: user.window.centralWidget().isVisible())
    recent = user.find("Recent campaigns", QListWidget)
    recent.setCurrentRow(0)
    user.on_dialog(mistype_then_log_in)
    user.qtbot.keyClick(recent, Qt.Key.Key_Return)
    assert user.window.view.campaign.location == without_password(url)


def test_a_campaign_is_copied_to_a_server_and_back(user, small, server, tmp_path):
    def to_server(dialog):
        user.find("To an empty PostgreSQL database, for a team that judges live").click()
        user.find("Copy…").click()

    url = server.new_location()
    small.desk("ana").grade(2)
    grades = small.qrels.grades()
    user.open(small)
    user.on_dialog(to_server, log_in(user, server, url))
    user.window.copy_campaign()
    assert f"Copied to {without_password(url)}." in user.text()

    user.on_dialog(log_in(user, server, url), "Copy…")
    user.window.connect_to_server()
    user.will_choose(tmp_path / "back")
    user.window.copy_campaign()
    with Campaign.open(tmp_path / "back.assessor") as back:
        assert back.qrels.grades() == grades


def test_the_organizer_sees_judgments_arrive(user, small, server):
    def shown():
        sidebar = user.window.view.sidebar
        return [sidebar.item(row).data(Qt.ItemDataRole.AccessibleDescriptionRole) for row in range(sidebar.count())]

    url = server.new_location()
    small.copy_to(url)
    user.window.open_campaign(url)
    user.settle()
    assert "1 of 12" not in str(shown())
    with Campaign.open(url) as elsewhere:
        elsewhere.desk("ana").grade(1)
    user.wait_until(lambda: "1 of 12" in str(shown()))


@pytest.mark.engines("server")
def test_a_role_gets_an_assessors_rights_on_the_team_page_and_then_opens_on_their_desk(user, small, server, location):
    def give(dialog):
        user.find("Assessor").setCurrentText("Ana")
        user.type("Database role", "in_the_window")
        user.find("Give the rights").click()

    server.execute(f"CREATE ROLE in_the_window LOGIN PASSWORD '{server.password}'")
    small.desk("Ana")
    user.open(small, "Team")
    user.on_dialog(give)
    user.click("Accounts…")
    assert "can now judge as Ana" in user.text()
    user.open(Campaign.open(location.replace("organizer", "in_the_window")))
    assert user.window.view.desk_only
    assert user.window.view.page.workspace.writer.state.document.text.startswith("Text of")
