package auth

import (
	"crypto/rand"
	"net/mail"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"golang.org/x/crypto/bcrypt"
	"golang.org/x/text/unicode/norm"

	"github.com/samekey/samekey/internal/base/fault"
)

const (
	// MaxNameLength is for the names of people and tokens, which stand in table cells. It counts characters.
	MaxNameLength = 100
	// maxEmailBytes is the longest address that SMTP can carry.
	maxEmailBytes = 254
)

// AdminToken is the person that SAMEKEY_ADMIN_TOKEN counts as.
var AdminToken = Actor{PersonID: "admin-token", Name: "admin token", Role: Admin}

// A Status says whether a person or a token can be used, or why not.
type Status string

const (
	Active   Status = "active"
	Invited  Status = "invited"
	Disabled Status = "disabled"
	Expired  Status = "expired"
	Revoked  Status = "revoked"
	Lapsed   Status = "lapsed"
)

type Person struct {
	ID           string `db:"id"`
	Email        string `db:"email"`
	Name         string `db:"name"`
	Role         Role   `db:"role"`
	Disabled     bool   `db:"disabled"`
	PasswordHash string `db:"password_hash"`
	// Identity is who the person is to the single sign-on provider, if they use one.
	Identity     string     `db:"identity"`
	CreatedAt    time.Time  `db:"created_at"`
	LastSignInAt *time.Time `db:"last_sign_in_at"`
	// LinkExpiresAt is when their invitation or reset stops working. It is nil if they hold none.
	LinkExpiresAt *time.Time `db:"link_expires_at"`
}

// NewPerson checks what was typed and makes a person who cannot sign in yet.
func NewPerson(name, email string, role Role, now time.Time) (Person, error) {
	person := Person{ID: uuid.NewString(), Name: strings.TrimSpace(name), Email: NormalEmail(email), Role: role, CreatedAt: now}
	if err := fault.RequireWords("name", person.Name, MaxNameLength); err != nil {
		return Person{}, err
	}
	if err := CheckEmail(person.Email); err != nil {
		return Person{}, err
	}
	return person, role.Check()
}

// Status is [Invited] until the first sign-in.
func (p Person) Status() Status {
	switch {
	case p.Disabled:
		return Disabled
	case p.LastSignInAt == nil:
		return Invited
	}
	return Active
}

// InvitationEnded reports whether a person who has never signed in has no link left with which to.
func (p Person) InvitationEnded(now time.Time) bool {
	return p.Status() == Invited && (p.LinkExpiresAt == nil || !p.LinkExpiresAt.After(now))
}

// UsesSingleSignOn reports whether a provider decides the person's role.
func (p Person) UsesSingleSignOn() bool { return p.Identity != "" }

// Actor is the person, acting with their whole role.
func (p Person) Actor() Actor { return Actor{PersonID: p.ID, Name: p.Name, Role: p.Role} }

// NormalEmail is the spelling under which an address is stored and looked up.
func NormalEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

// CheckEmail refuses anything but one bare address.
func CheckEmail(email string) error {
	if err := fault.RequireText("email", email, maxEmailBytes); err != nil {
		return err
	}
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email {
		return fault.Invalid.New("The email must be one address, such as name@example.com.").With("field", "email")
	}
	return nil
}

type Dependants struct {
	// Cases counts the unfinished ones that are assigned to them.
	Cases int
	// Invitees names those who hold a working link that they made.
	Invitees []string
}

const (
	// MinPasswordLength counts characters. Length is the only rule.
	MinPasswordLength = 12
	// maxPasswordBytes is all that bcrypt reads.
	maxPasswordBytes = 72
)

// HashPassword checks a new password and returns the form in which it is stored.
func HashPassword(password string) (string, error) {
	// Keyboards differ in whether they send "é" as one code point or two.
	password = norm.NFC.String(password)
	if err := fault.CheckText("password", password, maxPasswordBytes); err != nil {
		return "", err
	}
	if utf8.RuneCountInString(password) < MinPasswordLength {
		return "", fault.Invalid.New("The password needs at least %d characters.", MinPasswordLength).With("field", "password")
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.DefaultCost)
	return string(hash), err
}

var decoyHash = sync.OnceValue(func() string {
	hash, _ := HashPassword(rand.Text()) // 26 letters and digits always pass
	return hash
})

// HasPassword reports whether this is the person's password. It takes as long for the zero Person,
// so that the time of an answer does not tell who has an account.
func (p Person) HasPassword(password string) bool {
	hash := p.PasswordHash
	if hash == "" {
		hash = decoyHash()
	}
	password = norm.NFC.String(password)
	return bcrypt.CompareHashAndPassword([]byte(hash), []byte(password)) == nil && len(password) <= maxPasswordBytes
}
