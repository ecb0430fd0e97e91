"""The Flask app. Every form posts to its own page, which can then show a refusal with its text."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from flask import Flask, Response, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from leafgrade.api.marks import ClassMarks
from leafgrade.api.open_folder import OpenFolder
from leafgrade.errors import UserError
from leafgrade.reports.pages import assets, environment
from leafgrade.review import forms, guard, pages, similar_pages
from leafgrade.review.view import View

LARGEST_FORM = 5_000_000  # bytes; a ticked student takes about 30
_OWN = Path(__file__).with_name("templates")
Page = Callable[[ClassMarks, View], dict[str, Any]]
_PAGES: dict[str, Page] = {
    "inbox": pages.inbox,
    "students": pages.students,
    "student": pages.student,
    "groups": pages.groups,
    "group": pages.group,
    "slips": pages.slips,
    "similar": similar_pages.groups,
    "similar_group": similar_pages.group,
    "pair": similar_pages.pair,
    "compare": pages.compare,
    "log": pages.log,
}


def make_app(folder: OpenFolder, secret: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_FORM, MAX_FORM_MEMORY_SIZE=LARGEST_FORM)
    styles = "page.css", "feedback.css", "staff.css", _OWN / "review.css"
    own = assets(styles, ("source.js", _OWN / "review.js"), server="self")
    templates = {n: environment(_OWN).get_template(f"{n}.html") for n in [*_PAGES, "problem"]}

    @app.before_request
    def check() -> None:
        if refusal := guard.refusal(request, secret):
            raise refusal

    @app.route(f"/{secret}/", methods=["GET", "POST"])
    @app.route(f"/{secret}/<any({','.join(_PAGES)}):name>", methods=["GET", "POST"])
    def page(name: str = "inbox") -> ResponseReturnValue:
        view, problem = View(name, request.args.to_dict()), ""
        if request.method == "POST":
            save = similar_pages.mark if "looked" in request.form else forms.save
            try:
                return redirect(save(folder, request.form, view), 303)
            except UserError as error:
                problem = str(error)
        with folder.marks() as (marks, notices):
            text = templates[name].render(
                **pages.frame(marks, view),
                **_PAGES[name](marks, view),
                assets=own,
                notices=notices,
                problem=problem,
                form=request.form,
                typed=forms.typed_text(request.form),
                ticked=forms.rows_seen(request.form),
            )
        return text, 409 if problem else 200

    @app.get(f"/{secret}/alive")
    def alive() -> ResponseReturnValue:
        return "", 204

    @app.errorhandler(UserError)
    @app.errorhandler(HTTPException)
    def problem_page(error: UserError | HTTPException) -> ResponseReturnValue:
        """After a restart the old link is refused, but what was typed is still handed back."""
        status = error.code or 500 if isinstance(error, HTTPException) else 409
        text = templates["problem"].render(
            assets=own,
            problem=error.description if isinstance(error, HTTPException) else str(error),
            typed=forms.typed_text(request.form) if guard.is_from_here(request) else [],
            home=None if guard.refusal(request, secret) else f"/{secret}/",
        )
        return text, status

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = f"{own.policy}; frame-ancestors 'none'"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"  # so that Back shows today's marks
        return response

    return app
