"""Drives Superset as an analyst does. Screenshots are left in target/screenshots/."""

import re
from datetime import UTC, datetime
from urllib.parse import quote

import yaml
from playwright.sync_api import expect
from support.project import ROOT

SPECS = {
    path.stem: yaml.safe_load(path.read_text())
    for path in sorted((ROOT / "superset/dashboards").glob("*.yml"))
}

# Charts are canvases. This keeps each one's texts, with their places, and its lines' colours.
RECORD_TEXT = """
const canvas = CanvasRenderingContext2D.prototype, {fillText, clearRect, stroke} = canvas;
canvas.clearRect = function (...area) {
    Object.assign(this.canvas, {texts: [], strokes: []});
    clearRect.apply(this, area);
};
canvas.stroke = function (...path) {
    if (this.lineWidth == 2) (this.canvas.strokes ??= []).push(this.strokeStyle);
    stroke.apply(this, path);
};
canvas.fillText = function (text, x, y) {
    const ink = this.measureText(text), at = this.getTransform().transformPoint({x, y});
    const [left, right] = [at.x - ink.actualBoundingBoxLeft, at.x + ink.actualBoundingBoxRight];
    (this.canvas.texts ??= []).push({text: String(text).trim(), left, right});
    fillText.call(this, text, x, y);
};
"""


class Superset:
    """`make superset`, signed in."""

    def __init__(self, state, browser, running, serve):
        self.state, self.browser, self._running, self._serve = state, browser, running, serve

    def show(self, project):
        link = self.state / "published"
        link.unlink(missing_ok=True)
        link.symlink_to(project.state / "published")

    def restart(self):
        self._running.close()
        self.url = self._running.enter_context(self._serve("superset", self.state))
        self.browser.clear_cookies()
        # Not in a page, whose other requests could replace the signed-in cookie.
        form = self.browser.request.get(f"{self.url}/login/").text()
        answers = {
            "csrf_token": re.search(r'id="csrf_token"\s+value="(.+?)"', form)[1],
            "username": "admin",
            "password": (self.state / "superset/admin_password").read_text(),
        }
        assert "/welcome/" in self.browser.request.post(f"{self.url}/login/", form=answers).url

    def call(self, method, path, **options):
        send = self.browser.request.fetch
        token = send(f"{self.url}/api/v1/security/csrf_token/").json()["result"]
        headers = {"X-CSRFToken": token}
        return send(f"{self.url}/api/v1/{path}", method=method, headers=headers, **options)

    def ids(self, kind):
        """Of each chart or dataset, by its name."""
        name = {"chart": "slice_name", "dataset": "table_name"}[kind]
        listed = self.call("GET", f"{kind}/?q=(page_size:100)").json()["result"]
        return {one[name]: one["id"] for one in listed}

    def sql_lab(self, sql, limit=1000):
        query = {"database_id": 1, "schema": "marts.main", "sql": sql, "queryLimit": limit}
        return self.call("POST", "sqllab/execute/", data=query).json()

    def run_in_sql_lab(self, page, sql):
        page.goto(f"{self.url}/sqllab/?dbid=1&sql={quote(sql)}")
        expect(page.locator(".ace_content:visible")).to_contain_text(sql.split()[-1])
        page.get_by_role("button", name="Run").first.click()

    def chart_data(self, source, kind="table", **query):
        """The rows of a chart on a dataset or, with the kind `query`, on a query of SQL Lab."""
        request = {"datasource": {"id": source, "type": kind}, "queries": [query]}
        answer = self.call("POST", "chart/data", data=request)
        assert answer.ok, answer.text()
        return answer.json()["result"][0]["data"]

    def open(self, page, slug, picture=None):
        dashboard = Dashboard(page, slug)
        page.goto(f"{self.url}/superset/dashboard/{slug}/")
        dashboard.wait()
        page.screenshot(path=ROOT / f"target/screenshots/{picture or slug}.png")
        return dashboard


class Dashboard:
    def __init__(self, page, slug):
        self.page, self._answers = page, []
        self.titles = [one["title"] for row in SPECS[slug]["rows"] for one in row["charts"]]
        page.on("response", lambda one: "/chart/data" in one.url and self._answers.append(one))

    def wait(self):
        """Until every chart is drawn, none with an error."""
        drawn = self.page.locator("canvas, table, .header-line, [role=alert], .ant-empty")
        expect(self.page.locator(".chart-slice").filter(has=drawn)).to_have_count(len(self.titles))
        expect(self.page.locator(".loading")).to_have_count(0)
        self.page.wait_for_timeout(2000)  # The charts' animation.
        assert self.page.locator("[role=alert]").all_inner_texts() == []
        assert [answer.text() for answer in self._answers if not answer.ok] == []

    def choose(self, value):
        self.page.get_by_role("combobox").focus()
        self.page.keyboard.type(value)
        self.page.get_by_title(value, exact=True).filter(visible=True).last.click()
        self.press("Apply")

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.get_by_role("combobox").focus()
        self.page.keyboard.press("ControlOrMeta+V")
        self.press("Apply")

    def press(self, button):
        with self.page.expect_response("**/chart/data*"):
            self.page.get_by_role("button", name=button).click()
        self.wait()

    def chart(self, title):
        return self.page.locator(f'.chart-slice[data-test-chart-name="{title}"]')

    def empty_charts(self):
        return {one for one in self.titles if self.chart(one).locator(".ant-empty").count()}

    def numbers(self):
        return self.page.locator(".header-line").all_inner_texts()

    def rows(self, title):
        rows = self.chart(title).locator("tbody tr:visible").all()
        return [tuple(cell.strip() for cell in row.locator("td").all_inner_texts()) for row in rows]

    def data(self, title):
        """The rows of each of the chart's queries, as it last got them."""
        number = int(self.chart(title).get_attribute("data-test-chart-id"))
        *_, answer = (
            one
            for one in self._answers
            if one.request.post_data_json["form_data"].get("slice_id") == number
        )
        return [result["data"] for result in answer.json()["result"]]

    def line_colors(self, title):
        return set(self.chart(title).locator("canvas").evaluate("canvas => canvas.strokes"))

    def tooltip(self, title):
        """What hovering near the chart's right end shows."""
        canvas = self.chart(title).locator("canvas")
        box = canvas.bounding_box()
        canvas.hover(position={"x": box["width"] * 0.9, "y": box["height"] / 2})
        return self.page.locator(".echarts-tooltip:visible").inner_text()

    def in_dialog(self, title, menu_item, request):
        """The first result that an item of the chart's menu fetches for its dialog."""
        self.chart(title).get_by_label("More Options").click()
        with self.page.expect_response(request) as answer:
            self.page.get_by_role("menuitem", name=menu_item).filter(visible=True).click()
        dialog = self.page.locator(".ant-modal:visible")
        dialog.get_by_role("button", name="Close").last.click()
        expect(dialog).to_have_count(0)
        result = answer.value.json()["result"]
        return result[0] if isinstance(result, list) else result

    def drill(self, title):
        return self.in_dialog(title, "Drill to detail", "**/datasource/samples*")["data"]

    def table_headings(self, title):
        return self.in_dialog(title, "View as table", "**/chart/data*")["colnames"]

    def download(self, title):
        self.chart(title).get_by_label("More Options").click()
        self.page.get_by_role("menuitem", name="Download").filter(visible=True).hover()
        with self.page.expect_download() as download:
            self.page.get_by_text("Export to .CSV").filter(visible=True).click()
        return download.value


def texts(canvas):
    return canvas.evaluate("canvas => canvas.texts ?? []")


def by_day(rows, day, metric):
    return {
        datetime.fromtimestamp(row[day] / 1000, UTC).date(): row[metric]
        for row in rows
        if row.get(metric) is not None
    }
