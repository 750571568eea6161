from typing import Any

from django.db.models import QuerySet
from django_filters.rest_framework import DjangoFilterBackend
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.accounts import services
from annotation.accounts.models import ApiToken, AuditEvent, Role, User
from annotation.api.access import user_of
from annotation.reviews.models import ReviewPolicy
from annotation.reviews.services import set_double_review_percent


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at"]


class CreatedTokenSerializer(TokenSerializer):
    token = serializers.CharField(help_text="It cannot be read again.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "token"]


class UserSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["id", "username", "role", "is_active"]
        read_only_fields = ["username"]


class NewUserSerializer(serializers.Serializer[Any]):
    username = serializers.CharField(max_length=150, help_text="Letters, digits and @.+-_")
    role = serializers.ChoiceField(Role.choices, default=Role.ANALYST.value)


class PasswordLinkSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(help_text="A page that sets the user's password, once.")


class PolicySerializer(serializers.Serializer[Any]):
    double_review_percent = serializers.IntegerField(min_value=0, max_value=100)


class AuditEventSerializer(serializers.ModelSerializer[AuditEvent]):
    user = serializers.CharField(source="user.username", allow_null=True)

    class Meta:
        model = AuditEvent
        fields = ["id", "action", "user", "detail", "created_at"]


class _OwnTokens(generics.GenericAPIView[ApiToken]):
    queryset = ApiToken.objects.order_by("-pk")
    serializer_class = TokenSerializer

    def filter_queryset(self, queryset: QuerySet[ApiToken, Any]) -> QuerySet[ApiToken, Any]:
        return queryset.filter(user=user_of(self.request))


class TokenList(_OwnTokens, generics.ListAPIView[ApiToken]):
    """Your own API tokens."""

    @extend_schema(responses={201: CreatedTokenSerializer})
    def post(self, request: Request) -> Response:
        asked = TokenSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        token, secret = services.create_token(user=user_of(request), name=asked.validated_data["name"])
        return Response({**TokenSerializer(token).data, "token": secret}, status.HTTP_201_CREATED)


class TokenDetail(_OwnTokens, generics.DestroyAPIView[ApiToken]):
    """Revoke one of your tokens."""

    def perform_destroy(self, instance: ApiToken) -> None:
        services.revoke_token(token=instance)


class _Users(generics.GenericAPIView[User]):
    queryset = User.objects.order_by("username")
    serializer_class = UserSerializer
    write_role = Role.ADMIN


class UserList(_Users, generics.ListAPIView[User]):
    """The team. Anybody can list it, for the ids that the case filters take; only an admin can change it."""

    @extend_schema(request=NewUserSerializer, responses={201: UserSerializer})
    def post(self, request: Request) -> Response:
        """The new user has no password until she follows a password link."""
        asked = NewUserSerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        username, role = asked.validated_data["username"], Role(asked.validated_data["role"])
        user = services.create_user(username=username, role=role, by=user_of(request))
        return Response(UserSerializer(user).data, status.HTTP_201_CREATED)


class UserDetail(_Users, generics.RetrieveAPIView[User]):
    def patch(self, request: Request, pk: int) -> Response:
        """Change a user's role, or deactivate her. The last admin stays one."""
        user = self.get_object()
        asked = UserSerializer(user, request.data, partial=True)
        asked.is_valid(raise_exception=True)
        wanted = {"role": user.role, "is_active": user.is_active, **asked.validated_data}
        services.update_user(user=user, role=Role(wanted["role"]), is_active=wanted["is_active"], by=user_of(request))
        return Response(UserSerializer(user).data)


class PasswordLink(_Users):
    @extend_schema(request=None, responses=PasswordLinkSerializer)
    def post(self, request: Request, pk: int) -> Response:
        path = services.password_link(user=self.get_object(), by=user_of(request))
        return Response({"url": request.build_absolute_uri(path)})


class Policy(APIView):
    """The share of cases that get a second, blind review."""

    serializer_class = PolicySerializer
    write_role = Role.ADMIN

    def get(self, request: Request) -> Response:
        return Response(PolicySerializer(ReviewPolicy.current()).data)

    def put(self, request: Request) -> Response:
        asked = PolicySerializer(data=request.data)
        asked.is_valid(raise_exception=True)
        set_double_review_percent(percent=asked.validated_data["double_review_percent"], user=user_of(request))
        return Response(asked.data)


class AuditLog(generics.ListAPIView[AuditEvent]):
    """The audit log, newest first. For admins."""

    queryset = AuditEvent.objects.select_related("user").order_by("-pk")
    serializer_class = AuditEventSerializer
    filter_backends = [DjangoFilterBackend]
    filterset_fields = ["action"]
    read_role = Role.ADMIN
