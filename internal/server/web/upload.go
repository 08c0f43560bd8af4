package web

import (
	"errors"
	"io"
	"net/http"

	"github.com/samekey/samekey/internal/base/fault"
	"github.com/samekey/samekey/internal/server/app/intake"
	"github.com/samekey/samekey/views"
	"github.com/samekey/samekey/views/page"
)

func (c call) uploadForm() page.Upload {
	return page.Upload{MaxBytes: intake.MaxUploadBytes, Choices: page.Choices{Values: c.QueryParams()}}
}

func (h handlers) uploadForm(c call) error {
	return c.render(views.UploadPage(c.uploadForm()))
}

func (h handlers) upload(c call) error {
	name, content, err := uploadedFile(c.Request())
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong || len(content) > intake.MaxUploadBytes {
		return c.refuse(fault.TooLarge.New("The file is too large for this page. Compress it with gzip, or use dashboard import."), views.UploadPage(c.uploadForm()))
	} else if err != nil || len(content) == 0 {
		return c.refuse(fault.Invalid.New("Choose a file that has something in it."), views.UploadPage(c.uploadForm()))
	}
	id, err := h.app.Intake.KeepUpload(c.ctx(), c.actor, name, content)
	if err != nil {
		return err
	}
	return c.redirect(page.WithChoices("/upload/"+id, c.uploadForm().Choices), "")
}

// uploadedFile reads the form's one part, and keeps it off the disk.
func uploadedFile(request *http.Request) (name string, content []byte, err error) {
	parts, err := request.MultipartReader()
	if err != nil {
		return "", nil, err
	}
	part, err := parts.NextPart()
	if err != nil {
		return "", nil, err
	}
	content, err = io.ReadAll(part)
	return part.FileName(), content, err
}

// startUpload fills in the form from what is proposed for a file that cannot be read as it is.
func (h handlers) startUpload(c call) error {
	p, err := h.uploadPreview(c, c.choices())
	if proposal := p.Preview.Survey.Proposal; err == nil && proposal != nil {
		p, err = h.uploadPreview(c, page.FileChoicesOf(proposal.Mapping))
		p.Proposal = proposal
	}
	if err != nil {
		return err
	}
	return c.drawUpload(p)
}

func (h handlers) previewUpload(c call) error {
	p, err := h.uploadPreview(c, c.choices())
	if err != nil {
		return err
	}
	return c.drawUpload(p)
}

func (c call) drawUpload(p page.UploadPreview) error {
	if p.Preview.Doubt != "" {
		return c.draw(http.StatusUnprocessableEntity, c.frame(), views.UploadPreviewPage(p))
	}
	return c.render(views.UploadPreviewPage(p))
}

func (h handlers) uploadPreview(c call, choices page.Choices) (page.UploadPreview, error) {
	p := page.UploadPreview{ID: c.Param("id"), Choices: choices}
	mapping, doubt := p.Choices.Mapping()
	name, tried, err := h.app.Intake.PreviewUpload(c.ctx(), c.actor, p.ID, mapping)
	p.Name = name
	if p.Preview, err = previewOf(tried, err, page.FileControls); doubt != nil {
		p.Preview = p.Preview.Doubting(doubt)
	}
	return p, err
}

// importUpload previews first, since the form may have changed after its preview was drawn.
func (h handlers) importUpload(c call) error {
	p, err := h.uploadPreview(c, c.choices())
	if err != nil {
		return err
	}
	mapping, doubt := p.Choices.Mapping()
	if doubt != nil || p.Preview.Doubt != "" || p.Preview.Records == 0 {
		return c.drawUpload(p)
	}
	sum, err := h.app.Intake.ImportUpload(c.ctx(), c.actor, p.ID, mapping)
	if err != nil {
		return err
	}
	return c.redirect(importsPath, "Imported: "+page.ImportCounts(sum.Counts)+". Any cases will be in the queue shortly.")
}
