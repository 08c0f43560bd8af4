package api

import (
	"net/http"

	"github.com/samekey/samekey/internal/domain/auth"
	"github.com/samekey/samekey/internal/server/app/identity"
)

type route struct {
	method, path string
	needs        auth.Permission
	handle       func(handlers, call) error
}

// routes lists the API below Prefix, with the permission that each route needs.
var routes = []route{
	// What many cases say together.
	{http.MethodGet, "/status", auth.Read, handlers.status},
	{http.MethodGet, "/overview", auth.Read, handlers.overview},
	{http.MethodGet, "/scorecard", auth.Read, handlers.scorecard},
	{http.MethodGet, "/search", auth.Read, handlers.search},
	{http.MethodGet, "/money", auth.Read, handlers.money},
	{http.MethodGet, "/problems", auth.Read, handlers.listProblems},
	{http.MethodGet, "/problems/:id", auth.Read, handlers.showProblem},
	{http.MethodPatch, "/problems/:id", auth.Decide, handlers.markRepaired},
	{http.MethodGet, "/questions", auth.Read, handlers.listQuestions},
	{http.MethodGet, "/questions/:id", auth.Read, handlers.showQuestion},
	{http.MethodPost, "/questions/:id/answer", auth.Manage, handlers.answerQuestion},

	// Working on cases.
	{http.MethodGet, "/cases", auth.Read, handlers.listCases},
	{http.MethodPost, "/cases", auth.Decide, handlers.openInquiry},
	{http.MethodGet, "/cases/:id", auth.Read, handlers.showCase},
	{http.MethodPost, "/cases/:id/decisions", auth.Decide, handlers.decide},
	{http.MethodPost, "/cases/:id/verifications", auth.Decide, handlers.verify},
	{http.MethodPost, "/cases/:id/notes", auth.Decide, handlers.addNote},
	{http.MethodPost, "/cases/:id/tickets", auth.Decide, handlers.linkTicket},
	{http.MethodDelete, "/cases/:id/tickets", auth.Decide, handlers.unlinkTicket},
	{http.MethodPut, "/cases/:id/assignee", auth.Decide, handlers.assign},
	{http.MethodPost, "/cases/:id/reopen", auth.Decide, handlers.reopen},
	{http.MethodPost, "/decisions/:id/approve", auth.Decide, handlers.approve},
	{http.MethodPost, "/decisions/:id/reject", auth.Decide, handlers.reject},
	{http.MethodPost, "/decisions/:id/send", auth.Decide, handlers.sendAgain},
	{http.MethodGet, "/bulk", auth.Read, handlers.listBulks},
	{http.MethodPost, "/bulk", auth.Decide, handlers.draftBulk},
	{http.MethodGet, "/bulk/:id", auth.Read, handlers.showBulk},
	{http.MethodPost, "/bulk/:id/start", auth.Decide, handlers.startBulk},
	{http.MethodPost, "/bulk/:id/stop", auth.Decide, handlers.stopBulk},
	{http.MethodPost, "/bulk/:id/resume", auth.Decide, handlers.resumeBulk},
	{http.MethodPost, "/bulk/:id/handed-over", auth.Decide, handlers.handOverBulk},
	{http.MethodPost, "/bulk/:id/review", auth.Decide, handlers.draftReview},

	// The audit log and exports.
	{http.MethodGet, "/audit", auth.Audit, handlers.listAuditEntries},
	{http.MethodGet, "/audit/checkpoint", auth.Audit, handlers.checkpoint},
	{http.MethodGet, "/export", auth.Audit, handlers.export},
	{http.MethodGet, "/export/finance", auth.Audit, handlers.exportFinance},
	{http.MethodGet, "/decisions", auth.Audit, handlers.listDecisions},

	// Settings.
	{http.MethodGet, "/sources", auth.Manage, handlers.listSources},
	{http.MethodPost, "/sources", auth.Manage, handlers.createSource},
	{http.MethodPatch, "/sources/:name", auth.Manage, handlers.changeSource},
	{http.MethodDelete, "/sources/:name", auth.Manage, handlers.removeSource},
	{http.MethodPost, "/sources/:name/rotate", auth.Manage, handlers.rotateSource},
	{http.MethodPost, "/sources/:name/read-again", auth.Manage, handlers.readAgain},
	{http.MethodGet, "/sources/:name/notes", auth.Manage, handlers.sourceNotes},
	{http.MethodGet, "/callers", auth.Manage, handlers.listCallers},
	{http.MethodPut, "/callers/:name", auth.Manage, handlers.setCaller},
	{http.MethodDelete, "/callers/:name", auth.Manage, handlers.removeCaller},
	{http.MethodPost, "/callers/:name/rotate", auth.Manage, handlers.rotateCaller},
	{http.MethodPost, "/callers/:name/test", auth.Manage, handlers.testCaller},
	{http.MethodGet, "/callers/:name/backlog", auth.Manage, handlers.listBacklog},
	{http.MethodPost, "/callers/:name/release", auth.Manage, handlers.releaseBacklog},
	{http.MethodPost, "/decisions/:id/handed-over", auth.Decide, handlers.handOver},
	{http.MethodGet, "/configuration", auth.Manage, handlers.configuration},
	{http.MethodPut, "/configuration", auth.Manage, handlers.editConfiguration},
	{http.MethodPost, "/configuration/preview", auth.Manage, handlers.previewConfiguration},
	{http.MethodGet, "/connections", auth.Manage, handlers.listConnections},
	{http.MethodGet, "/connections/:name", auth.Manage, handlers.getConnection},
	{http.MethodPut, "/connections/:name", auth.Manage, handlers.saveConnection},
	{http.MethodDelete, "/connections/:name", auth.Manage, handlers.removeConnection},
	{http.MethodGet, "/connections/:name/fields", auth.Manage, handlers.proposeField},
	{http.MethodGet, "/refunds/pause", auth.Read, handlers.getPause},
	{http.MethodPut, "/refunds/pause", auth.Manage, handlers.setPause},
	{http.MethodGet, "/rejections", auth.Manage, handlers.listRejections},
	{http.MethodGet, "/set-aside", auth.Manage, handlers.listSetAside},
	{http.MethodGet, "/submissions", auth.Manage, handlers.listSubmissions},
	{http.MethodPost, "/submissions/:id/void", auth.Manage, handlers.void},
	{http.MethodGet, "/alerts", auth.Manage, handlers.listAlertTargets},
	{http.MethodPut, "/alerts/:name", auth.Manage, handlers.setAlertTarget},
	{http.MethodPost, "/alerts/:name/test", auth.Manage, handlers.testAlertTarget},
	{http.MethodDelete, "/alerts/:name", auth.Manage, handlers.removeAlertTarget},
	{http.MethodPut, "/cases/:id/hold", auth.Manage, handlers.hold},
	{http.MethodDelete, "/cases/:id/hold", auth.Manage, handlers.release},
	{http.MethodPost, "/erasures", auth.Manage, handlers.erase},

	// People and their tokens.
	{http.MethodGet, "/me", auth.Read, handlers.me},
	{http.MethodGet, "/colleagues", auth.Read, handlers.listColleagues},
	{http.MethodGet, "/people", auth.Manage, handlers.listPeople},
	{http.MethodPost, "/people", auth.Manage, handlers.invite},
	{http.MethodGet, "/people/:id", auth.Manage, onePerson((*identity.Service).Person)},
	{http.MethodPatch, "/people/:id", auth.Manage, handlers.correctPerson},
	{http.MethodPut, "/people/:id/role", auth.Manage, handlers.changeRole},
	{http.MethodPost, "/people/:id/disable", auth.Manage, onePerson((*identity.Service).DisablePerson)},
	{http.MethodPost, "/people/:id/enable", auth.Manage, onePerson((*identity.Service).EnablePerson)},
	{http.MethodPost, "/people/:id/reset-password", auth.Manage, handlers.resetPassword},
	{http.MethodGet, "/tokens", auth.Manage, handlers.listTokens},
	{http.MethodPost, "/tokens", auth.Manage, handlers.createToken},
	{http.MethodDelete, "/tokens/:id", auth.Manage, handlers.revokeToken},

	// The description of all these.
	{http.MethodGet, "/openapi.json", auth.Read, handlers.describe},
}
