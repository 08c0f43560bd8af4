# A word or a small number in the metadata tells one instalment from the next. Longer values may be
# secrets, or go with a try. A Checkout Session's metadata is not that of its payment.
def described:
  [.description // empty,
   (if .object != "checkout.session" and (.metadata | type) == "object" then .metadata else empty end
    | keys[] as $key | .[$key]
    | if type == "string" and length <= 20 then . else empty end
    | select(ascii_downcase | test("^[a-z_ -]{0,12}[0-9]{0,2}((/| of )[0-9]{1,2})?$"))
    | select($key | ascii_downcase
        | test("attempt|try|tries|retri|job|worker|host|source|pass|secret|token|key|name") | not)
    | "\($key): \(.)")]
  | if . == [] then null else join(", ") end;
