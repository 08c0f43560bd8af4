package web

import (
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/samekey/samekey/internal/app"
	"github.com/samekey/samekey/internal/auth"
	"github.com/samekey/samekey/internal/fault"
	"github.com/samekey/samekey/internal/page"
)

func init() {
	get("/upload", handlers.uploadForm)
	post("/upload", handlers.upload).uploadBytes = app.MaxUploadBytes + maxFormBytes
	get("/upload/:id", handlers.previewUpload)
	post("/upload/:id", handlers.importUpload)
}

var uploadForm = page.Upload{MaxBytes: app.MaxUploadBytes}

func (h handlers) uploadForm(c call) error {
	if err := c.actor.Require(auth.Manage); err != nil {
		return err
	}
	return c.render(uploadForm)
}

func (h handlers) upload(c call) error {
	if err := c.actor.Require(auth.Manage); err != nil {
		return err
	}
	name, content, err := uploadedFile(c.Request())
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong || len(content) > app.MaxUploadBytes {
		return c.refuse(fault.TooLarge.New("The file is too large for this page. Compress it with gzip, or use dashboard import."), uploadForm)
	} else if err != nil || len(content) == 0 {
		return c.refuse(fault.Invalid.New("Choose a file that has something in it."), uploadForm)
	}
	id, err := h.app.KeepUpload(c.ctx(), c.actor, name, content)
	if err != nil {
		return err
	}
	return c.redirect("/upload/"+id, "")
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

func (h handlers) previewUpload(c call) error {
	p := page.UploadPreview{ID: c.Param("id"), Choices: c.Request().Form}
	mapping, doubt := p.Mapping()
	name, file, err := h.app.OpenUpload(c.ctx(), c.actor, p.ID, mapping)
	if _, inFile := errors.AsType[*app.FileError](err); inFile {
		doubt = err
	} else if err != nil {
		return err
	}
	if p.Name = name; doubt == nil {
		doubt = p.Read(file)
	}
	if doubt != nil {
		return c.refuse(fault.Invalid.New("%s", doubt), p)
	}
	p.Readable = true
	return c.render(p)
}

func (h handlers) importUpload(c call) error {
	mapping, err := page.UploadPreview{Choices: c.Request().Form}.Mapping()
	if err != nil {
		return h.previewUpload(c)
	}
	sum, err := h.app.ImportUpload(c.ctx(), c.actor, c.Param("id"), mapping)
	if err != nil {
		return err
	}
	return c.redirect("/settings/imports", fmt.Sprintf("Imported %s; %s already here, and %s left out. Any cases will be in the queue shortly.",
		page.Count(sum.Accepted, "record"), page.Number(sum.Duplicates), page.Number(sum.Rejected)))
}
