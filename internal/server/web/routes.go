package web

import (
	"net/http"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app/identity"
	"github.com/samekey/samekey/internal/server/app/intake"
	"github.com/samekey/samekey/views"
)

// routes lists every page, and every form's target, with the permission that it needs.
var routes = []route{
	// Signing in.
	get("/sign-in", public, handlers.signInForm),
	post("/sign-in", public, handlers.signIn),
	get("/sign-in/oidc", public, handlers.beginSingleSignOn),
	get(identity.CallbackPath, public, handlers.finishSingleSignOn),
	get(identity.DemoSignInPath, public, handlers.signInToDemo),
	post("/sign-out", public, handlers.signOut),
	get(identity.WelcomePath, public, shows(handlers.welcomePage, views.WelcomePage)),
	post(identity.WelcomePath, public, handlers.acceptWelcome),
	get("/account", auth.Read, handlers.account),
	post("/account", auth.Read, handlers.changePassword),

	// What many cases say together.
	get("/", auth.Read, handlers.overview),
	get("/problems", auth.Read, handlers.problems),
	get("/problems/:id", auth.Read, handlers.problem),
	post("/problems/:id/repaired", auth.Decide, handlers.markRepaired),
	get("/scorecard", auth.Read, handlers.scorecard),
	get("/search", auth.Read, handlers.search),
	post("/search/inquiry", auth.Decide, handlers.openInquiry),
	get("/questions", auth.Read, handlers.questions),
	get("/questions/:id", auth.Read, shows(handlers.questionPage, views.QuestionPage)),
	post("/questions/:id", auth.Manage, handlers.answerQuestion),
	get("/owed/:name", auth.Read, handlers.owed),
	post("/owed/:name", auth.Decide, handlers.draftRefunds),

	// Working on cases.
	get("/queue", auth.Read, shows(handlers.queuePage, views.QueuePage)),
	post("/queue/assign", auth.Decide, handlers.assignSelected),
	get("/cases/:id", auth.Read, onCase(handlers.showCase)),
	get("/cases/:id/next", auth.Read, onCase(handlers.nextCase)),
	get("/cases/:id/records/:digest", auth.Read, onCase(handlers.showRecord)),
	post("/cases/:id/assignee", auth.Decide, onCase(handlers.assignCase)),
	post("/cases/:id/notes", auth.Decide, onCase(handlers.addNote)),
	post("/cases/:id/reopen", auth.Decide, onCase(handlers.reopenCase)),
	post("/cases/:id/hold", auth.Manage, onCase(handlers.holdCase)),
	post("/cases/:id/release", auth.Manage, onCase(handlers.releaseCase)),
	post("/cases/:id/findings/:submission/withdraw", auth.Decide, onCase(handlers.withdrawFinding)),
	post("/cases/:id/tickets", auth.Decide, onCase(handlers.linkTicket)),
	get("/cases/:id/decide/:action", auth.Decide, onCase(handlers.confirmDecision)),
	post("/cases/:id/decide/:action", auth.Decide, onCase(handlers.decide)),
	post("/cases/:id/decisions/:decision/approve", auth.Decide, onCase(handlers.approve)),
	post("/cases/:id/decisions/:decision/reject", auth.Decide, onCase(handlers.reject)),
	post("/cases/:id/decisions/:decision/send", auth.Decide, onCase(handlers.sendAgain)),
	post("/cases/:id/decisions/:decision/handed-over", auth.Decide, onCase(handlers.handOver)),
	get("/cases/:id/verify", auth.Decide, onCase(handlers.verificationForm)),
	post("/cases/:id/verify", auth.Decide, onCase(handlers.verify)),
	get("/bulk", auth.Read, handlers.bulks),
	post("/bulk", auth.Decide, handlers.draftBulk),
	get("/bulk/:id", auth.Read, handlers.bulk),
	post("/bulk/:id/start", auth.Decide, handlers.startBulk),
	post("/bulk/:id/stop", auth.Decide, handlers.stopBulk),
	post("/bulk/:id/resume", auth.Decide, handlers.resumeBulk),
	post("/bulk/:id/handed-over", auth.Decide, handlers.handOverBulk),
	get("/bulk/:id/handed-over/:at", auth.Read, handlers.handedOverInBulk),
	post("/bulk/:id/review", auth.Decide, handlers.draftReview),

	// The audit log and exports.
	get("/audit", auth.Audit, handlers.auditLog),
	get("/audit/exports", auth.Audit, shows(handlers.exportsPage, views.ExportsPage)),
	get("/export", auth.Audit, handlers.download),
	get("/export/finance", auth.Audit, handlers.downloadFinance),

	// Where records come from.
	get("/settings", auth.Manage, shows(handlers.sourcesPage, views.SourcesPage)),
	get("/settings/sources", auth.Manage, shows(handlers.sourcesPage, views.SourcesPage)),
	get("/settings/sources/new", auth.Manage, handlers.newSource),
	post("/settings/sources", auth.Manage, handlers.createSource),
	get("/settings/sources/:id", auth.Manage, onSource(handlers.showSource)),
	post("/settings/sources/:id/rotate", auth.Manage, onSource(handlers.rotateSource)),
	post("/settings/sources/:id/disabled", auth.Manage, onSource(handlers.disableSource)),
	post("/settings/sources/:id/remove", auth.Manage, onSource(handlers.removeSource)),
	get("/settings/sources/:id/reading", auth.Manage, onSource(handlers.showReading)),
	post("/settings/sources/:id/reading/preview", auth.Manage, onSource(handlers.previewReading)),
	post("/settings/sources/:id/reading", auth.Manage, onSource(handlers.saveReading)),
	post("/settings/sources/:id/read-again", auth.Manage, onSource(handlers.readAgain)),
	post("/settings/sources/:id/provider-secret", auth.Manage, onSource(handlers.setProviderSecret)),
	get("/upload", auth.Manage, handlers.uploadForm),
	post("/upload", auth.Manage, handlers.upload).takingFile(intake.MaxUploadBytes),
	get("/upload/:id", auth.Manage, handlers.startUpload),
	post("/upload/:id/preview", auth.Manage, handlers.previewUpload),
	post("/upload/:id", auth.Manage, handlers.importUpload),
	get("/settings/imports", auth.Manage, handlers.submissions),
	post("/settings/imports/:id/void", auth.Manage, handlers.voidSubmission),
	get("/settings/rejections", auth.Manage, handlers.rejections),
	get("/settings/profiles", auth.Manage, handlers.profiles),

	// The accounts that Samekey asks itself.
	get("/settings/connections", auth.Manage, handlers.connections),
	get("/settings/connect/:provider", auth.Manage, handlers.newConnection),
	post("/settings/connect/:provider", auth.Manage, handlers.connect),
	get("/settings/connections/:name", auth.Manage, onConnection(handlers.showConnection)),
	post("/settings/connections/:name", auth.Manage, onConnection(handlers.changeConnection)),
	get("/settings/connections/:name/field", auth.Manage, onConnection(handlers.orderField)),
	post("/settings/connections/:name/field", auth.Manage, onConnection(handlers.chooseOrderField)),
	post("/settings/connections/:name/remove", auth.Manage, onConnection(handlers.removeConnection)),
	post("/settings/refunds", auth.Manage, handlers.pauseRefunds),

	// Where instructions and alerts go.
	get("/settings/callers", auth.Manage, shows(handlers.callersPage, views.CallersPage)),
	post("/settings/callers", auth.Manage, handlers.addCaller),
	post("/settings/callers/endpoint", auth.Manage, handlers.setCaller),
	post("/settings/callers/test", auth.Manage, handlers.testCaller),
	post("/settings/callers/rotate", auth.Manage, handlers.rotateCaller),
	post("/settings/callers/remove", auth.Manage, handlers.removeCaller),
	post("/settings/callers/release", auth.Manage, handlers.releaseBacklog),
	post("/settings/callers/handed-over", auth.Manage, handlers.handOverBacklog),
	get("/settings/alerts", auth.Manage, shows(handlers.alertsPage, views.AlertsPage)),
	post("/settings/alerts", auth.Manage, handlers.addAlertTarget),
	get("/settings/alerts/:name", auth.Manage, shows(handlers.alertTargetForm, views.AlertTargetPage)),
	post("/settings/alerts/:name", auth.Manage, handlers.editAlertTarget),
	post("/settings/alerts/:name/test", auth.Manage, handlers.testAlertTarget),
	post("/settings/alerts/:name/remove", auth.Manage, handlers.removeAlertTarget),

	// Other settings.
	get("/settings/configuration", auth.Manage, handlers.configuration),
	post("/settings/configuration", auth.Manage, handlers.editConfiguration),
	get("/settings/erasure", auth.Manage, handlers.erasure),
	post("/settings/erasure", auth.Manage, handlers.erase),
	get("/settings/people", auth.Manage, handlers.people),
	post("/settings/people", auth.Manage, handlers.invite),
	get("/settings/people/:id", auth.Manage, shows(handlers.memberPage, views.MemberPage)),
	post("/settings/people/:id", auth.Manage, handlers.correctPerson),
	post("/settings/people/:id/role", auth.Manage, handlers.changeRole),
	post("/settings/people/:id/disable", auth.Manage, handlers.disablePerson),
	post("/settings/people/:id/enable", auth.Manage, handlers.enablePerson),
	post("/settings/people/:id/reset-password", auth.Manage, handlers.resetPassword),
	get("/settings/tokens", auth.Manage, handlers.tokens),
	post("/settings/tokens", auth.Manage, handlers.createToken),
	post("/settings/tokens/:id/revoke", auth.Manage, handlers.revokeToken),
}

// public routes are served without a session too, and then with the zero actor.
const public auth.Permission = "see public pages"

type route struct {
	method, path string
	needs        auth.Permission
	handle       func(handlers, call) error
	// uploadBytes, when set, replaces maxFormBytes and leaves the body for the handler to read.
	uploadBytes int64
}

func get(pattern string, needs auth.Permission, handle func(handlers, call) error) route {
	return route{method: http.MethodGet, path: pattern, needs: needs, handle: handle}
}

func post(pattern string, needs auth.Permission, handle func(handlers, call) error) route {
	return route{method: http.MethodPost, path: pattern, needs: needs, handle: handle}
}

func (r route) takingFile(maxBytes int64) route {
	r.uploadBytes = maxBytes + maxFormBytes
	return r
}

// run calls the handler for an actor who has the route's permission.
func (r route) run(h handlers, c call) error {
	if r.needs != public {
		if err := c.actor.Require(r.needs); err != nil {
			return err
		}
	}
	return r.handle(h, c)
}
